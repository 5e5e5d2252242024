# shellcheck shell=bash
# The host's threads under ThreadSanitizer: the pool, contexts on several threads, batches, signals,
# sheets, clips, animations and the frei0r filter. The recipes' pictures are large enough for the
# pool to share out.

fetch() { install_for_sanitizers; }

run() {
    CC=clang configure threads -Db_sanitize=thread -Db_lundef=false -Ddebug=true -Doptimization=1 \
        "-Dwerror=$strict"
    # Tests ask for too much memory on purpose, and start threads in a forked child.
    export TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:die_after_fork=0
    # A race goes unreported if its first access has left the history, which a long body overruns.
    TSAN_OPTIONS+=:history_size=64
    # The pool's threads outlive main, and each run would wait a second for them to race.
    TSAN_OPTIONS+=:atexit_sleep_ms=20
    run_tests threads --timeout-multiplier 4 --suite={base,library,pins,manual,frei0r}
    run_named_tests threads cli_{batches,long_runs,tiles,sequences,animation,ramps}
}
