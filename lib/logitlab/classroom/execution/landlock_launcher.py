"""Confine this process, and then become a command: FOLDER READABLE... -- COMMAND...

Landlock limits files and signals. It leaves open much else that one user's processes share, so
seccomp refuses every system call but those that a calculation needs. This file is run by its
path and imports nothing of logitlab, since it starts once for each notebook.
"""

import ctypes
import errno
import os
import runpy
import socket
import sys

LEAST_LANDLOCK = 6  # the first version that can hold signals in; it came with Linux 6.12
DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
FACTS = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")

# Missing on purpose: `connect`, and `setsid` and `setpgid`, by which a child could outlive us.
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl flock fsync fdatasync
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir umask ftruncate truncate fadvise64 memfd_create
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat link linkat
    brk mmap mremap munmap mprotect madvise msync mincore mbind membarrier
    clone clone3 fork vfork execve exit exit_group wait4 waitid kill tgkill pidfd_open
    futex set_robust_list set_tid_address rseq arch_prctl prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times getrusage sysinfo uname getrandom getcpu getrlimit setrlimit
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getgroups
    getresuid getresgid sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd2 bind listen accept accept4 shutdown getsockname getpeername getsockopt setsockopt
    sendto recvfrom sendmsg recvmsg
"""
# These cannot be kept to one folder or process, but libraries insist on them. They do nothing.
IGNORED = "chmod fchmod fchmodat utimensat sched_setscheduler"
SOCKET_KIND = 0xF  # the bits of a socket's type that are not flags
CAPABILITY_VERSION = 0x20080522


def confine(folder: str, readable: list[str]) -> None:
    import py_landlock

    rules, access = py_landlock.Landlock(), py_landlock.AccessFs
    if rules.abi_version < LEAST_LANDLOCK:
        raise SystemExit(f"this Linux has version {rules.abi_version}, not {LEAST_LANDLOCK}")
    for path in filter(os.path.exists, [*readable, *FACTS]):
        listing = access.READ_DIR if os.path.isdir(path) else access(0)
        rules.add_path_rule(path, access=access.READ_FILE | access.EXECUTE | listing)
    rules.add_path_rule(*DEVICES, access=access.READ_FILE | access.WRITE_FILE)
    rules.allow_read_write(folder).add_path_rule(folder, access=access.MAKE_SOCK | access.REFER)
    calls = _system_calls()  # its library is found by a search that the rules would hinder
    _drop_capabilities()
    rules.apply()
    calls.load()


def _system_calls():  # type: ignore[no-untyped-def]  # the library loads only on Linux
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(
        ERRNO(errno.EOPNOTSUPP)
    )  # ZeroMQ aborts on EPERM, and carries on after this
    for name in ALLOWED.split():
        calls.add_rule(ALLOW, name)
    for name in IGNORED.split():
        calls.add_rule(ERRNO(0), name)
    # The kernel listens for the marker on such sockets. With no `connect`, they lead nowhere.
    local_stream = Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, SOCKET_KIND, socket.SOCK_STREAM)
    for name in ("socket", "socketpair"):
        calls.add_rule(ALLOW, name, *local_stream)
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))  # its own limits, and nobody else's
    for name in ("TCGETS", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD"):
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, name)))
    return calls


def _drop_capabilities() -> None:
    """Root's powers, with which a process could raise its own limits."""
    header, none = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None).capset(header, none):
        raise SystemExit("could not give up root's capabilities")


if __name__ == "__main__":
    end = sys.argv.index("--")
    confine(sys.argv[1], sys.argv[2:end])
    command = sys.argv[end + 1 :]
    if command[:2] != [sys.executable, "-m"]:
        os.execv(command[0], command)
    sys.argv = command[2:]  # a second Python would only import all the same modules again
    runpy.run_module(command[2], run_name="__main__", alter_sys=True)
