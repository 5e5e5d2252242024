# shellcheck shell=bash
# Running named checks to the end, and counting them.

readonly SKIPPED=77 # the exit status of a check that could not run, as in Meson
passed=0 skipped=0 failures=()

# check NAME COMMAND...: runs the command in a subshell that stops at its first error.
check() {
    local name=$1 start=$SECONDS status verdict
    shift
    echo "== $name"
    # Testing the subshell with `if` or `||` would switch off its -e.
    set +e
    (
        set -e
        "$@"
    )
    status=$?
    set -e
    case $status in
    0) verdict=passed passed=$((passed + 1)) ;;
    "$SKIPPED") verdict=skipped skipped=$((skipped + 1)) ;;
    *) verdict=FAILED failures+=("$name") ;;
    esac
    echo "== $name: $verdict, $((SECONDS - start)) s"
}

# Prints the closing line, and fails if any check did.
conclude() {
    local line="$passed passed, ${#failures[@]} failed"
    ((skipped == 0)) || line+=", $skipped skipped"
    ((${#failures[@]} == 0)) || printf 'failed: %s\n' "${failures[@]}"
    echo "$line"
    ((${#failures[@]} == 0))
}
