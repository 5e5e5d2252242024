#!/usr/bin/env bash
# The manual and the completions against the option table, as --help prints it.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

options() { pixsort --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' | sort; }

test_manual_has_each_option_and_no_other() {
    (($(options | wc -l) > 30))
    sed -n '/^# OPTIONS/,/^# FILES/p' "$MANUAL" | grep -A1 '^$' |
        sed -nE 's/^(\*-.\*, )?\*(--[a-z-]+)\*.*/\2/p' | sort | diff <(options) -
}

test_manual_groups_them_as_the_help_does() {
    diff <(pixsort --help | awk '/^[A-Z].*:$/ { sub(/( \(.*)?:$/, ""); group = $0 }
            /^  -/ { print group, $1 ~ /^--/ ? $1 : $2 }' | sort) \
        <(sed -n '/^# OPTIONS/,/^# FILES/{s/\*//g;p}' "$MANUAL" | awk '/^## / { group = substr($0, 4) }
            /^-/ && opens { print group, $1 ~ /^--/ ? $1 : $2 } { opens = !NF }' | sort)
}

test_manual_has_each_choice() {
    local option choices count=0
    while read -r option choices; do
        grep -qxF -- "*$option* $choices" "$MANUAL" || fail "the manual lacks $option $choices"
        count=$((count + 1))
    done < <(pixsort --help | sed -nE 's/^  (--[a-z]+ [a-z0-9|.]+)( .*)?$/\1/p')
    ((count > 5))
}

test_manual_has_each_json_field() {
    needs jq
    local field
    exits 0 pixsort in.png out.png --iters 0 --json
    for field in $(jq -r 'keys[]' stdout); do says "\*$field\*" "$MANUAL"; done
}

# The last two words are the one before the cursor and the one under it.
complete_in_bash() {
    # shellcheck source=/dev/null
    . "$BASH_COMPLETION_FILE"
    COMP_WORDS=(pixsort "$@")
    COMP_CWORD=$#
    _pixsort pixsort "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

test_bash_completion() {
    touch 'in two.png'
    mkdir inner
    diff <(options) <(complete_in_bash --)
    equal "$(complete_in_bash --space o)" oklab
    equal "$(complete_in_bash --space = r)" rgb
    equal "$(complete_in_bash --space =)" $'lab\noklab\nrgb'
    equal "$(complete_in_bash --layout ra)" $'radial\nrandom'
    equal "$(complete_in_bash --mask 'in t')" 'in two.png'
    equal "$(complete_in_bash --by in | xargs)" 'in two.png in.png inner intensity'
    equal "$(complete_in_bash --out-dir in)" inner
    equal "$(complete_in_bash --iters in)" ''
}

test_zsh_completion() {
    needs zsh
    # shellcheck disable=SC2016 # zsh expands these
    zsh -fc '_arguments() { print -rl -- "$@" }; . "$1"' zsh "$ZSH_COMPLETION_FILE" >specs
    sed -nE 's/^(--[a-z-]+)=?\[[^][]+\](:.*)?$/\1/p' specs | sort | diff <(options) -
    says '^--space=.*:\(lab oklab rgb\)$' specs
}

complete_in_fish() {
    # shellcheck disable=SC2016 # fish expands these
    HOME=$PWD fish -c 'source $argv[1]; complete -C $argv[2]' "$FISH_COMPLETION_FILE" "$1" |
        cut -f1 | sort
}

test_fish_completion() {
    needs fish
    diff <(options) <(complete_in_fish 'pixsort --')
    equal "$(complete_in_fish 'pixsort --space o')" oklab
}

run_tests "$@"
