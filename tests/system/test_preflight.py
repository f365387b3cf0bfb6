"""`bridge --check` on a robot's own link."""

from harness import Cable, write

SCENE = """
format: 1
pool: {size: [10, 4, 2]}
robots:
  - name: tb
    sensors:
      - {name: good, max: 20}
      - {name: millimetres, max: 20}
      - {name: short, max: 2}
      - {name: unsent, max: 20}
"""


def test_each_sensor_that_cannot_be_trusted_is_named(start):
    checks = {}
    for protocol in ("text", "native"):
        words = "--link", f"pty:{protocol}", "--protocol", protocol, "--deadline", 2, "--check"
        checks[protocol] = start("bridge", write("scene.yaml", SCENE), *words)
        Cable.to_pty(protocol).send("0,0,0,1,0,0,0,5,5000,inf,-\n")
    assert [running.wait() for running in checks.values()] == [1, 1]
    good, millimetres, short, unsent = checks["text"].process.stdout.read().splitlines()[-4:]
    assert good.startswith("ok") and "measured 5.00 m, predicted 5.00 m" in good
    assert millimetres.startswith("FAIL") and "nothing where the pool is 5.00 m away" in millimetres
    assert short.startswith("note") and "NOT COMPARED" in short
    assert unsent.startswith("FAIL") and "leave this sensor out" in unsent
    assert "no message came in the native protocol" in checks["native"].process.stdout.read()
