"""A git repository that holds an implementation, and the gate run on it."""

import subprocess

from tests.support.runs import BOARD, pqfarm

TOY_KEYPAIR = "    randombytes(sk, SEED_BYTES);\n"


def busy_loop(turns):
    """It takes no stack, and no compiler drops it."""
    return f'    for (unsigned i = 0; i < {turns}; i++) __asm__ volatile("");\n'


def gate(copy, base, *options, target=BOARD, **how):
    chosen = ("--scheme", copy.scheme, "--target", target, "--base", base)
    return pqfarm("gate", copy.folder, *chosen, "--json", *options, **how)


def outcome(ran):
    assert ran.stdout, ran.stderr
    (judgement,) = ran.document["judgements"]
    return ran.status, judgement["outcome"]


def regressions(ran):
    changes = ran.document["changes"]
    return {(one["operation"], one["metric"]): one for one in changes if one["regression"]}


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    command = ["git", "-C", folder, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class Checkout:
    def __init__(self, copy):
        self.copy, self.folder = copy, copy.folder
        (self.folder / "pqfarm.toml").write_text(f'version = 1\nscheme = "{copy.scheme}"\n')
        self.git("init", "--initial-branch=main")
        self.first = self.commit("Start")

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, subject):
        self.git("add", ".")
        self.git("commit", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def slow_down(self):
        """Of the toy scheme."""
        self.copy.replace("sign.c", TOY_KEYPAIR, TOY_KEYPAIR + busy_loop(3_000))
        return self.commit("Wait a while")
