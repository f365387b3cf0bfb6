"""How far a server believes a node, shown with a stand-in for one."""

import os
import signal

from ghostpool import ghostpool_pb2 as pb
from harness import run
from universe import Raw, Server


def test_a_team_s_node_has_no_say_in_another_team_s_world(start):
    server = Server(start, "--lease", 60)
    ada, bob = server.invite("ada", "blue"), Raw(server.invite("bob", "red"))
    server.create(ada)
    server.create("bob.key")
    server.world(ada, "share", "w", "red")
    run("invite", "--as", server.admin, "--role", "node", "--team", "blue", "--out", "n.key")
    node, version = Raw("n.key"), run("--version").stdout.split()[1]
    node.send(node=dict(report=dict(version=version, capacity=1)))
    assert node.receive().node.lease.session
    os.kill(server.state_of("blue")["process"], signal.SIGKILL)
    assert node.receive().node.HasField("start")

    def asks_blue():
        bob.send(world="blue/w", heartbeat={})
        while b"bob" not in (request := node.receive().node.request).badge:
            pass
        return request

    def is_heard(request, note):
        reply = pb.Reply(id=1000, done=dict(note=note)).SerializeToString()
        piece = dict(size=len(reply), data=reply)
        node.send(node=dict(reply=dict(epoch=request.epoch, badge=request.badge, piece=piece)))
        node.ask(heartbeat={})
        bob.send(heartbeat={})
        notes = []
        while (reply := bob.receive()).id != bob.id:
            notes.append(reply.done.note)
        return note in notes

    early = asks_blue()
    assert bob.ask(world="w", join=dict(robot="a", token=1)).HasField("joined")
    assert not is_heard(early, "unasked")
    assert is_heard(asks_blue(), "asked")
