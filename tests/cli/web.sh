#!/usr/bin/env bash
# --web, with a stand-in for the desktop's opener.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# install_in FOLDER [STATUS]: a copy of the program, and an opener that notes its arguments.
install_in() {
    mkdir -p "$1" desktop
    cp "$PIXSORT" "$1/pixsort"
    PIXSORT=$PWD/$1/pixsort
    # shellcheck disable=SC2016 # the opener's own arguments
    printf '#!/bin/sh\nprintf "%%s\\n" "$@" >opened\nexit %s\n' "${2:-0}" >desktop/xdg-open
    chmod +x desktop/xdg-open
    cp desktop/{xdg-,}open
}

pixsort() { PATH=$PWD/desktop "$PIXSORT" "$@"; }

test_the_page_beside_the_program_is_opened_through_no_shell() {
    # shellcheck disable=SC2016 # it must stay as it is
    local folder='a b; $(c) "d"'
    install_in "$folder"
    touch "$folder/pixsort.html"
    exits 0 pixsort --web
    equal "$(<opened)" "$(pwd -P)/$folder/pixsort.html"
    equal "$(<stderr)" ""
}

test_an_installed_page_is_found_through_a_link_to_the_program() {
    install_in prefix/bin
    install -D /dev/null prefix/share/doc/pixsort/pixsort.html
    ln -s "$PIXSORT" link
    PIXSORT=./link exits 0 pixsort --web
    [[ $(<opened) -ef prefix/share/doc/pixsort/pixsort.html ]]
}

test_a_page_in_the_working_folder_is_not_taken_for_it() {
    install_in bin
    touch pixsort.html
    refuses 1 'not installed.*package-web.*/bin/pixsort.html' --web
    absent opened
}

test_without_a_browser_it_tells_where_the_page_is() {
    install_in bin 3
    touch bin/pixsort.html
    refuses 1 'no browser.*/bin/pixsort.html' --web
    rm desktop/*
    refuses 1 'no browser.*/bin/pixsort.html' --web
}

test_it_does_not_wait_for_a_browser_that_stays() {
    local said
    install_in bin
    touch bin/pixsort.html
    printf '#!/bin/sh\necho $$ >browser\nexec %s 60\n' "$(command -v sleep)" |
        tee desktop/open >desktop/xdg-open
    said=$(pixsort --web 2>&1) # which lasts while anything holds the pipe
    until [[ -s browser ]]; do sleep 0.1; done
    kill -- "-$(<browser)" # it leads a group, which is still there
    equal "$said" ""
}

test_it_takes_nothing_else() {
    install_in bin
    touch bin/pixsort.html
    refuses 2 'takes no files' --web in.png
    refuses 2 'sorts nothing' --web --radius 3
    refuses 2 'web' --web --list-devices
    absent opened
}

run_tests "$@"
