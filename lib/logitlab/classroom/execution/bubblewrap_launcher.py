"""Become bubblewrap, with Linux's keyrings shut as well: BWRAP ARGUMENTS...

No namespace hides the keyrings, where some sites keep Kerberos tickets. Bubblewrap can refuse
their system calls, but takes the rules only through an open file, which a command cannot carry.
"""

import errno
import os
import sys

KEYRING_CALLS = ("add_key", "keyctl", "request_key")


def become(bwrap: str, *arguments: str) -> None:
    from pyseccomp import ALLOW, ERRNO, SyscallFilter

    calls = SyscallFilter(ALLOW)
    for name in KEYRING_CALLS:
        calls.add_rule(ERRNO(errno.EPERM), name)
    with open(os.memfd_create("rules", flags=0), "w+b", buffering=0) as rules:
        calls.export_bpf(rules)
        rules.seek(0)
        try:
            os.execvp(bwrap, [bwrap, "--seccomp", str(rules.fileno()), *arguments])
        except FileNotFoundError:
            raise SystemExit("not installed") from None


if __name__ == "__main__":
    become(*sys.argv[1:])
