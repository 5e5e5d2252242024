#!/usr/bin/env bash
# The unpacked zip, PACKAGE, under a Wine that has no OpenCL. Its pixels must be those of
# LINUX_PIXSORT.
# shellcheck source-path=SCRIPTDIR source=../cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"

here=$(realpath "$(dirname "$0")")
PIXSORT=$here/under-wine

# as_on_linux RESULT INPUT [OPTION...]
as_on_linux() {
    "$LINUX_PIXSORT" "$2" linux.png "${@:3}"
    same_picture linux.png "$1"
}

test_the_zip_is_complete() {
    (cd "$PACKAGE" && ls README.txt LICENSE licences/{lcms2,lerc,libdeflate,libjpeg-turbo}/* \
        licences/{libwebp,libzstd,tiff,xz-utils,zlib,stb,mingw-w64,gcc}/*)
    says 'out-dir' "$PACKAGE/manual.html"
    "$here/../links/check" "$PACKAGE"
    equal "$(pixsort --version)" "$("$LINUX_PIXSORT" --version)"
}

# Wine has a Visual C++ Redistributable of its own, so running there does not show this.
test_it_imports_only_what_windows_ships() {
    find "$PACKAGE" \( -iname '*.exe' -o -iname '*.dll' \) \
        -exec x86_64-w64-mingw32-objdump -p {} + >headers
    equal "$(sed -n 's/^\s*DLL Name: \(.*\)/\L\1/p' headers | sort -u | xargs)" \
        "$(echo {advapi32,bcrypt,kernel32,msvcrt,shell32,user32}.dll)"
}

test_the_frei0r_filter_gives_the_commands_pixels() {
    local look
    ls "$PACKAGE"/editors/{frei0r_pixsort.xml,pixsort/{meta,ui}.qml}
    cp "$PACKAGE/editors/pixsort.dll" /usr/include/frei0r.h .
    x86_64-w64-mingw32-gcc -I. -o host.exe "$here/frei0r_host.c" pixsort.dll
    ffmpeg -v error -i in.png -pix_fmt rgba -f rawvideo in.rgba
    for look in 'lines --streak 90 --threshold 0.15:0.9 --max-length 25%' 'radial --layout radial'; do
        wine host.exe 12 10 "${look%% *}" in.rgba out.rgba
        ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s 12x10 -i out.rgba out.png
        # shellcheck disable=SC2086 # the options are separate words
        as_on_linux out.png in.png ${look#* }
    done
}

test_wildcards_and_any_name() {
    local name
    mkdir in
    cp in.png 'in/写真 é.png'
    fixture noise 9 7 2 'in/😀 100%.png'
    fixture noise 8 8 3 in/a.png
    touch in/._a.png in/notes.txt
    exits 0 pixsort 'in/*.png' --out-dir sorted --json
    json 'map(.input) == ["in/a.png", "in/写真 é.png", "in/😀 100%.png"]'
    for name in a '写真 é' '😀 100%'; do as_on_linux "sorted/$name.png" "in/$name.png"; done
    pixsort '?n\a.*' --out-dir 'one\two' --iters 0
    same_picture in/a.png one/two/a.png
    refuses 1 'none\*.png: .*No such file' 'none*.png' --out-dir sorted
    refuses 2 'name an input and an output' 'in/*.png'
    no_litter
}

test_wildcards_pass_over_short_names() {
    mkdir in
    tee in/{a.png,B.PNG,a.png_original,bare} <in.png >/dev/null
    exits 0 pixsort 'in/*.png' --out-dir sorted --iters 0 --json
    json 'map(.input) == ["in/B.PNG", "in/a.png"]'
    exits 0 pixsort 'in/b*.*' --out-dir others --iters 0 --json
    json 'map(.input) == ["in/B.PNG", "in/bare"]'
    refuses 1 'No such file' 'in/*~*' --out-dir sorted
}

test_folders_and_lists() {
    local name names=(a9.png A10.png é.png sub/写真.png '😀 100%.png') order
    mkdir -p in/{sub,secret}
    for name in "${names[@]}" hidden.png secret/a.png Thumbs.db; do cp in.png "in/$name"; done
    ln -s sub in/link # Wine shows it as a junction
    wine attrib +h 'in\hidden.png'
    wine attrib +h 'in\secret'
    order=$(printf '%s\n' "${names[@]}" | jq -R . | jq -s .)
    exits 0 pixsort "in\\" --out-dir 'in\sorted' --json
    json "map(.output | ltrimstr(\"in\\\\sorted/\")) == $order and .[0].passed_over == 4"
    as_on_linux in/sorted/sub/写真.png in.png
    exits 0 pixsort in --out-dir IN/Sorted --iters 0 --json
    json 'length == 5'
    rm -r in/{sorted,link}
    LC_ALL=C.UTF-8 wine cmd /u /c 'dir /b /s in\a*.png in\sub' | cat <(printf '\xff\xfe') - >list
    exits 0 pixsort --files-from list --out-dir listed --iters 0
    ls "$(dirname "$(find listed -name a9.png)")"/{a9,A10,sub/写真}.png
    printf '"%s"\r\n' "$(LC_ALL=C.UTF-8 winepath -w in/é.png)" 'in\a9.png' >list
    exits 0 pixsort --files-from - --sheet in/sheet.png --cell 4 --json <list
    json '.[0].files == 2'
}

test_advice_suits_cmd_and_powershell() {
    printf 8BPS | tee "it's a.psd" '100%.psd' >/dev/null
    refuses 1 'magick "it.s a.psd\[0\]" -auto-orient it_s_a.png$' "it's a.psd" out.png
    refuses 1 'plain name' '100%.psd' out.png
    printf YUV4MPEG2 >a.y4m
    refuses 1 'mkdir a-frames, then: ffmpeg -i "a.y4m" .*, then: pixsort ' a.y4m out.png
}

# view FILE SHARING: a Windows program holds the file open, until stop_viewing.
view() {
    [[ -e $work/viewer.exe ]] || x86_64-w64-mingw32-gcc -xc - -o "$work/viewer.exe" <<'END'
#include <windows.h>
int main(int count, char **words) {
    if (CreateFileA(words[1], GENERIC_READ, atoi(words[2]), 0, OPEN_EXISTING, 0, 0) ==
        INVALID_HANDLE_VALUE) return 1;
    CreateDirectoryA("viewing", 0);
    for (int i = 0; i < 3000 && GetFileAttributesA("viewing") != INVALID_FILE_ATTRIBUTES; i++)
        Sleep(10);
    return 0;
}
END
    wine "$work/viewer.exe" "$@" &
    child=$!
    await viewing
}

stop_viewing() {
    rmdir viewing
    ends_with 0
}

shares_reading=1 shares_all=7

test_an_output_is_replaced_under_a_viewer_that_allows_it() {
    local report
    for report in --quiet --json; do
        pixsort in.png out.png --iters 0
        view out.png $shares_all
        exits 0 pixsort in.png out.png --streak rows $report
        stop_viewing
        as_on_linux out.png in.png --streak rows
        no_litter
    done
}

test_a_result_outlives_a_viewer_that_does_not() {
    local sort
    pixsort in.png out.png --iters 0
    mkfifo film
    for _ in 1 2; do
        # The recording fills its pipe, which holds the sort up while the viewer starts.
        pixsort in.png out.png --streak rows --animate - --frames 2000 >film 2>said &
        sort=$!
        {
            head -c 1 >/dev/null
            view out.png $shares_reading
            cat >/dev/null
        } <film
        if wait $sort; then fail "it claims to have written out.png"; fi
        says 'out.png: another program holds it.* as out-new(-2)?.png' said
        refuses 1 'close the program that has it open' in.png out.png --streak rows
        stop_viewing
    done
    same_picture in.png out.png
    as_on_linux out-new.png in.png --streak rows
    same_picture out-new.png out-new-2.png
    no_litter
}

test_binary_pipes() {
    # shellcheck disable=SC2002 # a pipe, not a file
    cat in.png | pixsort - - | cat >out.png
    as_on_linux out.png in.png
    pixsort - - <in.png >redirected.png
    cmp out.png redirected.png
}

test_frames_reach_a_child_and_its_file_is_put_in_place() {
    local ramp=(--streak 0..90 --frames 2)
    refuses 1 'winget install ffmpeg' in.png out.mkv "${ramp[@]}"
    x86_64-w64-mingw32-gcc -o ffmpeg.exe "$here/stand_in.c"
    mkdir 'a & b' full
    pixsort in.png 'a & b\out.mkv' "${ramp[@]}"
    ffmpeg -v fatal -f nut -i 'a & b/out.mkv' -frames 2 %d.png
    as_on_linux 2.png in.png --streak 90
    pixsort --recipe 'a & b\out.mkv' >stdout
    says '--streak 0..90' stdout
    refuses 1 'ffmpeg says "No space' in.png 'full\out.mkv' "${ramp[@]}"
    absent full/out.mkv
    no_litter
}

test_sorting_in_place() {
    cp in.png same.png
    pixsort same.png SAME.PNG --json
    as_on_linux "$(find . -iname same.png)" in.png
    no_litter
}

test_ctrl_c_saves_a_partial() {
    echo old >out.png
    start in.png out.png --radius 3 --iters 1000000000 --animate 'frames\%d.png' --frames 2 --force
    await frames/0.png
    kill -INT "$child" # Wine makes it a console's Ctrl-C
    ends_with 130
    says 'interrupted.*out.partial.png'
    equal "$(<out.png)" old
    rearranged in.png out.partial.png
}

test_killed_run_leaves_nothing() {
    start in.png out.png --radius 3 --iters 1000000000 --animate film.apng --save-every 0.001
    await out.partial.png
    kill -KILL "$child"
    ends_with 137
    pixsort --version # by the end of which Wine has closed the other's files
    absent film.apng
    # A partial is named for a moment before it is renamed, but the recording was never complete.
    equal "$(find . -name '.pixsort-*' -exec grep -l acTL {} +)" ""
}

test_each_input_format() {
    local format formats=(jpg webp tiff gif bmp)
    fixture noise 40 30 1 source.png
    mkdir in
    for format in "${formats[@]}"; do ffmpeg -nostdin -v error -i source.png "in/$format.$format"; done
    printf 'ff0000\r\n00ff00\r\n0000ff\r\nfe0000\r\n' >in/colours.hex
    head -c 700 in/jpg.jpg >in/cut.jpg
    exits 1 pixsort 'in/*' --out-dir sorted
    equal "$(lines stderr)" 1
    exits 1 "$LINUX_PIXSORT" in/* --out-dir linux
    for format in "${formats[@]}"; do same_picture {linux,sorted}/"$format.png"; done
    cmp {linux,sorted}/colours.hex
}

# libtiff leaves out, in silence, any codec whose library it does not find.
test_each_compression_of_tiff() {
    local method methods=(lzw zip packbits jpeg lzma zstd webp lerc)
    fixture noise 48 32 1 source.png
    ffmpeg -nostdin -v error -i source.png -pix_fmt rgb24 source.tiff
    mkdir in
    for method in "${methods[@]}"; do tiffcp -r 16 -c "$method" source.tiff "in/$method.tiff"; done
    pixsort 'in/*' --out-dir sorted --iters 0
    for method in "${methods[@]}"; do
        as_on_linux "sorted/$method.png" "in/$method.tiff" --iters 0
    done
}

test_colours_are_converted_as_on_linux() {
    fixture noise 40 30 1 source.png
    ffmpeg -nostdin -v error -i source.png \
        -vf setparams=color_primaries=smpte432:color_trc=bt470bg wide.png
    pixsort wide.png windows.hex --iters 0
    "$LINUX_PIXSORT" wide.png linux.hex --iters 0
    cmp linux.hex windows.hex
    exits 1 pixsort --verify source.png windows.hex
}

test_names_clash_whatever_their_case() {
    mkdir x y
    tee x/{a,é,写}.png y/{A,É,真}.png <in.png >/dev/null
    refuses 2 'would both write' x/a.png y/A.png --out-dir sorted
    refuses 2 'would both write' x/é.png y/É.png --out-dir sorted
    refuses 2 'both name' in.png new/F1.png --animate 'NEW\f%d.png'
    refuses 2 'would replace the input' x/a.png --out-dir X
    pixsort x/写.png y/真.png --out-dir sorted --iters 0
    cp in.png OUT.partial.png
    pixsort in.png out.png --iters 0 --mask OUT.partial.png --save-every 100
    cmp in.png OUT.partial.png
    no_litter
}

test_failures_leave_the_old_output() {
    echo old >out.png
    exits 1 to_full_device in.png out.png --iters 0 --json --force
    chmod a-w out.png
    refuses 1 'Permission denied' in.png out.png --iters 0
    equal "$(<out.png)" old
    mkdir folder
    refuses 1 'folder: it is a folder' folder new.png
    refuses 1 'Is a directory' in.png folder
    no_litter
}

test_long_paths_and_the_null_device() {
    local folder
    folder=$(printf 'a long name/%.0s' {1..30})
    pixsort in.png --out-dir "$folder" --iters 0
    same_picture in.png "$folder/in.png"
    pixsort in.png NUL --iters 0
    pixsort in.png /dev/null --iters 0
    absent NUL
}

test_terminal_shows_names_and_takes_no_image() {
    needs script
    exits 1 on_terminal é.png out.png
    says 'é.png' stdout
    exits 1 on_terminal in.png - --iters 0
    says terminal stdout
}

test_it_sorts_without_opencl() {
    exits 0 pixsort in.png out.png --json
    json '.[0].device | startswith("built-in")'
    equal "$(<stderr)" ""
    as_on_linux out.png in.png
    refuses 1 driver in.png other.png --device gpu
}

test_the_web_page_goes_to_the_program_for_its_kind() {
    exits 0 wine reg add 'HKCR\.html' /f /ve /d mock
    exits 0 wine reg add 'HKCR\mock\shell\open\command' /f /ve /d 'cmd.exe /c copy "%1" opened.html'
    exits 0 pixsort --web
    for _ in {1..300}; do
        if cmp -s opened.html "$PACKAGE/pixsort.html"; then break; else sleep 0.1; fi
    done
    cmp opened.html "$PACKAGE/pixsort.html"
    cp "$PACKAGE/pixsort.exe" .
    PACKAGE=$PWD refuses 1 'not installed' --web
}

test_library_sorts_for_the_example() {
    cp "$PACKAGE/libpixsort-1.dll" .
    x86_64-w64-mingw32-gcc "$here/../../examples/sort_array.c" -I"$PACKAGE/include" \
        -L"$PACKAGE/lib" -lpixsort -o example.exe
    exits 0 wine example.exe
    says "^neighbours were" stdout
}

run_tests "$@"
