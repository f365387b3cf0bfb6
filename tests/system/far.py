"""What a robot at the origin reads, in the tests of far servers."""

from harness import eventually

AT_ORIGIN = "1,0,0,1,0,0,0,inf"
CLEAR, BALL_AHEAD, STALE = "1.000,inf,r", "1.000,2.500,v", "1.000,inf,s"


def comes_to_read(cable, expected):
    eventually(lambda: cable.ask(AT_ORIGIN) == expected)


def range_ahead(cable):
    return float(cable.ask(AT_ORIGIN).split(",")[1])
