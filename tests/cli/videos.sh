#!/usr/bin/env bash
# Video files and animations, in and out, judged by what ffmpeg and ffprobe find in them.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

streaks=(--streak rows --threshold 0:1)

ff() {
    needs ffmpeg
    ffmpeg -nostdin -v error -y "$@"
}

# probe FILE STREAM ENTRIES
probe() { ffprobe -v error -of csv=p=0 -select_streams "$2" -show_entries "$3" "file:$1" | xargs; }

# clip FILE [OPTIONS]: six frames.
clip() { ff -f lavfi -i testsrc2=s=48x32:r=25:d=0.24 "${@:2}" "file:$1"; }

# When each frame comes, and then when the last one goes, to the millisecond.
times() {
    ffprobe -v error -of csv=p=0 -select_streams v -show_entries frame=pts_time,pkt_duration_time,duration_time "$1" |
        sort -n | awk -F, '$1 != "" { printf "%.3f ", $1; end = $1 + ($2 + 0 ? $2 : $1 - last); last = $1 }
            END { printf "%.3f", end }'
}

# close LEVELS WANTED GOT: two lists of numbers.
close() {
    awk -v most="$1" -v a="$2" -v b="$3" 'BEGIN {
        if (!(n = split(a, x)) || n != split(b, y)) exit 1
        for (i = 1; i <= n; i++) if ((x[i] - y[i]) ^ 2 > most ^ 2) exit 1 }' ||
        fail "got $3, wanted $2"
}

# Each frame has one colour, so that no sort and no subsampling changes it.
bars=(c81e1e 1ec81e 1e1ec8 e67828 808080 14b4a0 ffffff)

make_bars() {
    local i
    for i in "${!bars[@]}"; do fixture draw 1 "bar$i.png" "${bars[i]}ff"; done
}

# shows_bars LEVELS FILE MATRIX
shows_bars() {
    local bar wanted=
    for bar in "${bars[@]}"; do wanted+=" $((16#${bar:0:2})) $((16#${bar:2:2})) $((16#${bar:4:2}))"; done
    close "$1" "$wanted" "$(ff -i "$2" -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -vf \
        "crop=2:2,scale=1:1:in_color_matrix=$3:flags=accurate_rnd+full_chroma_int" - | od -An -v -tu1 | xargs)"
}

tags=stream=pix_fmt,color_space,color_transfer,color_primaries

test_lossless_formats_hold_each_frames_own_pixels() {
    clip in.mp4 -pix_fmt yuv420p
    exits 0 pixsort in.mp4 out.mkv "${streaks[@]}" --json
    json 'map(.frame) == [1, 2, 3, 4, 5, 6] and all(.output == "out.mkv" and .swaps > 0)'
    pixsort --verify in.mp4 out.mkv
    pixsort in.mp4 --out-dir frames --sequence "${streaks[@]}"
    ff -i out.mkv decoded%d.png
    same_picture frames/000006.png decoded6.png
    pixsort 'frames/%06d.png' out.apng --iters 0
    pixsort --verify --reindex out.apng out.mkv
    refuses 1 'frame [2-6]: visible pixels missing' --verify out.mkv frames/000001.png
    rm frames/000006.png
    refuses 1 'the second ends after frame 5' --verify out.mkv 'frames/%06d.png'
}

# NUT leaves out the first bytes of a small frame, if they are one of a few that video often has.
test_tiny_frames_and_deep_translucent_ones_survive_the_pipes() {
    fixture draw 3 tiny.png 000001ff b60203ff fffa00ff
    ff -i in.png -vf 'format=gbrap16,geq=r=X*5001:g=Y*6003:b=X*Y:a=9000+X' -pix_fmt rgba64be deep.png
    local name
    for name in tiny deep; do
        pixsort $name.png $name.mkv --iters 0 --seed 0..1 --frames 2
        pixsort --verify --reindex $name.png $name.mkv
    done
}

test_an_apng_of_black_and_white_can_be_read_back() {
    ff -i in.png -pix_fmt monob bilevel.png
    pixsort bilevel.png out.apng --streak 0..90 --threshold 0:1 --frames 2
    pixsort --verify bilevel.png out.apng
}

test_colours_are_kept() {
    make_bars
    local source=(-i bar%d.png -frames 7 -qp 0 -preset ultrafast) exact=flags=accurate_rnd+neighbor
    ff "${source[@]}" -vf scale=32:32:out_color_matrix=bt709:$exact,format=yuv420p,setparams=colorspace=bt709 709.mp4
    ff "${source[@]}" -vf scale=1280:16:out_color_matrix=bt709:$exact,format=yuv420p,setparams=colorspace=unknown hd.mp4
    ff "${source[@]}" -vf scale=32:32:out_color_matrix=bt601:$exact,format=yuv420p,setparams=colorspace=unknown sd.mp4
    ff "${source[@]}" -vf scale=32:32:out_color_matrix=bt709:$exact,format=yuvj420p,setparams=colorspace=bt709 full.mp4
    pixsort 709.mp4 hd.mp4 sd.mp4 full.mp4 --out-dir out "${streaks[@]}"
    local name
    for name in 709 hd full; do shows_bars 3 out/$name.mp4 bt709; done
    shows_bars 3 out/sd.mp4 bt601
    equal "$(probe out/hd.mp4 v $tags)" yuv420p,bt709,bt709,bt709
    pixsort hd.mp4 hd.mkv --iters 0
    shows_bars 2 hd.mkv auto
}

test_hlg_stays_hlg_in_ten_bits() {
    make_bars
    ff -i bar%d.png -qp 0 -vf 'scale=64:64:out_color_matrix=bt2020:flags=accurate_rnd,format=yuv420p10le,
        setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67' in.mov
    pixsort in.mov out.mov "${streaks[@]}"
    equal "$(probe out.mov v $tags)" yuv420p10le,bt2020nc,arib-std-b67,bt2020
    local file planes=()
    for file in in out; do
        planes+=("$(ff -i $file.mov -vf crop=2:2 -f rawvideo - | od -An -v -tu2 | xargs)")
    done
    close 3 "${planes[@]}" # of 1024
}

test_stills_become_bt709_and_an_odd_size_is_made_even() {
    make_bars
    pixsort 'bar%d.png' out.mp4 --iters 0 --scale 33
    equal "$(probe out.mp4 v stream=width,height,${tags#*=})" 34,34,yuv420p,bt709,iec61966-2-1,bt709
    shows_bars 3 out.mp4 bt709
    pixsort bar?.png out.gif --sequence --iters 0 --scale 2
    shows_bars 1 out.gif auto
}

test_an_even_rate_stays_exact() {
    clip in.mkv -vf settb=1001/30000,setpts=N -r 30000/1001
    pixsort in.mkv out.mp4 --iters 0
    equal "$(probe out.mp4 v stream=avg_frame_rate,nb_frames)" 30000/1001,6
}

test_a_variable_rate_is_kept_in_every_format() {
    local format wanted='0.000 0.040 0.160 0.360 0.640 1.000 1.500'
    clip in.gif -vf 'setpts=N*N' -fps_mode passthrough -final_delay 50 -loop 2
    for format in mp4 mkv webm apng webp; do
        pixsort in.gif out.$format --iters 0
        pixsort out.$format $format.gif --iters 0
        equal "$format $(times $format.gif)" "$format $wanted"
    done
    # NETSCAPE2.0's block of 3 bytes, with its count of repeats.
    for format in apng webp mp4; do
        od -An -v -tx1 $format.gif | tr -d '\n' >hex
        says "50 45 32 2e 30 03 01 0$([[ $format == mp4 ]] && echo 0 || echo 2) 00" hex
    done
}

test_sound_is_copied_or_converted_and_stays_in_step() {
    ff -itsoffset 0.4 -f lavfi -i testsrc2=s=48x32:r=25:d=0.24 -f lavfi -i sine=d=1 -f lavfi \
        -i anullsrc=cl=5.1\(side\):d=1 -map 0 -map 1 -map 2 -c:a:0 alac -c:a:1 pcm_s16le -fps_mode passthrough in.mkv
    pixsort in.mkv out.mp4 --iters 0
    equal "$(probe out.mp4 a stream=codec_name)" 'alac aac'
    cmp <(ff -i in.mkv -map a:0 -f s16le -) <(ff -i out.mp4 -map a:0 -f s16le -)
    local wanted='0.4 0.44 0.48 0.52 0.56 0.6 0.64'
    close 0 "$wanted" "$(times out.mp4)"
    pixsort in.mkv out.webm --iters 0
    equal "$(probe out.webm a stream=codec_name)" 'opus opus'
    close 0.01 "$wanted" "$(times out.webm)"
}

test_sound_survives_a_timecode_and_a_trim() {
    ff -f lavfi -i testsrc2=s=48x32:r=25:d=2 -f lavfi -i sine=d=2 -timecode 01:00:00:00 whole.mov
    ff -ss 1.6 -i whole.mov -c copy in.mov
    pixsort in.mov out.mkv --iters 0
    close 1024 17640 $(($(ff -i out.mkv -f u8 - | wc -c))) # samples
    close 0.05 0.4 "$(probe out.mkv v format=duration)"
}

test_chapters_are_kept_with_no_sound() {
    printf '%s\n' ';FFMETADATA1' '[CHAPTER]' TIMEBASE=1/100 START=0 END=8 '[CHAPTER]' TIMEBASE=1/100 START=8 END=24 >chapters
    clip in.mkv -i chapters -map_chapters 1
    pixsort in.mkv out.mp4 --iters 0
    equal "$(probe out.mp4 v chapter=start_time)" '0.000000 0.080000'
}

test_a_gifs_briefest_frames_last_as_browsers_show_them() {
    clip in.gif -vf settb=1/100,setpts=N -r 100 -frames 3
    pixsort in.gif out.mp4 --iters 0
    equal "$(times out.mp4)" '0.000 0.100 0.200 0.300'
}

test_a_turned_video_is_sorted_upright_and_keeps_its_pixels_shape() {
    clip flat.mp4 -vf setsar=4/3 -pix_fmt yuv420p
    ff -display_rotation 90 -i flat.mp4 -c copy in.mp4 2>/dev/null ||
        ff -i flat.mp4 -c copy -metadata:s:v rotate=90 in.mp4 # before version 6
    pixsort in.mp4 out.mkv --iters 0
    equal "$(probe out.mkv v stream=width,height,sample_aspect_ratio)" 32,48,3:4
    ff -i in.mp4 -sws_flags accurate_rnd+full_chroma_int+bilinear -frames 1 upright.png
    ff -i out.mkv -frames 1 first.png
    same_picture upright.png first.png
}

test_transparency_is_kept_where_the_format_has_it() {
    needs ffmpeg
    fixture draw 2 half.png ff0000ff 00ff0000 ff0000ff 00ff0000
    local format alphas
    for format in mov webm gif webp mp4; do
        pixsort half.png --animate out.$format --iters 0 --frames 2 --scale 16
        pixsort out.$format "$format%d.png" --iters 0
        alphas=$(pixels "${format}1.png" | sed -n '1p;32p' | cut -c13-14 | xargs)
        equal "$format $alphas" "$format ff $([[ $format == mp4 ]] && echo ff || echo 00)"
    done
}

test_any_name_is_only_a_files() {
    clip in.mp4 -f lavfi -i sine=d=0.2
    local name
    for name in '-a: b.mp4' concat:in.mp4 "it's \$(x) %d\\\".mp4"; do
        cp in.mp4 "./$name"
        pixsort --iters 0 -- "$name" "$name.mkv"
        equal "$(probe "$name.mkv" a stream=codec_name)" aac
    done
    refuses 1 'cannot read it' concat:in.mp4\|in.mp4 out.mkv
    printf 'ffconcat version 1.0\nfile in.mp4\n' >list.mp4
    exits 1 pixsort list.mp4 out.mkv
    absent out.mkv
}

test_a_cut_or_damaged_video_leaves_the_old_output() {
    local format size
    clip in.mp4 -movflags faststart
    pixsort in.mp4 out.mp4 --iters 0
    cp out.mp4 old
    for format in mp4 mkv avi gif apng webp; do
        [[ $format == mp4 ]] || clip in.$format
        size=$(wc -c <in.$format)
        head -c $((size - 400)) in.$format >cut.$format
        refuses 1 "cut.$format: (truncated|cannot read the video: ff.* says)" cut.$format out.mp4 --iters 0
    done
    printf '%0300d' 0 | dd of=in.mp4 bs=1 seek=$(($(wc -c <in.mp4) - 400)) conv=notrunc status=none
    refuses 1 'cannot read the video: ff.* says' in.mp4 out.mp4 --iters 0
    ff -f lavfi -i sine=d=0.1 sound.mp4
    refuses 1 'holds no video' sound.mp4 out.mp4
    cmp old out.mp4
    no_litter
}

test_one_bad_video_fails_alone_in_a_batch() {
    clip a.avi
    clip b.gif
    head -c $(($(wc -c <a.avi) - 400)) a.avi >cut.avi
    exits 1 pixsort cut.avi a.avi in.png b.gif --out-dir out "${streaks[@]}"
    equal "$(lines stderr)" 1
    equal "$(echo out/*)" 'out/a.mp4 out/b.gif out/in.png'
    exits 0 pixsort a.avi b.gif --out-dir out --skip-existing --json
    json 'map(.skipped) == [true, true]'
}

# stand_in SCRIPT: runs in place of the ffmpeg that encodes, and leaves its process's number in `id`.
stand_in() {
    mkdir -p bin
    printf '#!/bin/sh\ncase "$*" in *pipe:0*) echo $$ >id.new; mv id.new id; %s;; esac\nexec "%s" "$@"\n' \
        "$1" "$(PATH=${PATH#"$PWD/bin:"} command -v ffmpeg)" >bin/ffmpeg
    chmod +x bin/ffmpeg
    PATH=$PWD/bin:${PATH#"$PWD/bin:"}
}

test_a_failing_encoder_leaves_the_old_output() {
    clip in.mp4
    echo old >out.mkv
    (
        ulimit -f 2
        refuses 1 'out.mkv: cannot write the video: .*(too large|size limit)' in.mp4 out.mkv --iters 0 --force
    )
    stand_in 'kill -KILL $$'
    refuses 1 'out.mkv: cannot write the video: ffmpeg ended early: .*signal 9' in.mp4 out.mkv --iters 0 --force
    stand_in 'cat >/dev/null; echo "[out @ 0x1] [error] No space left on device" >&2; exit 0'
    refuses 1 'says "No space left on device"' in.mp4 out.mkv --iters 0 --force
    stand_in 'cat >/dev/null; exit 0'
    refuses 1 'wrote nothing' in.mp4 out.mkv --iters 0 --force
    equal "$(<out.mkv)" old
    no_litter
}

test_what_a_library_of_ffmpegs_prints_is_no_failure() {
    clip in.mp4
    stand_in 'echo "set_mempolicy: Operation not permitted" >&2'
    exits 0 pixsort in.mp4 out.mkv --iters 0
    equal "$(<stderr)" ""
}

test_a_signal_ends_the_children_and_saves_nothing() {
    needs pgrep
    ff -f lavfi -i testsrc2=s=640x360:d=2 -preset ultrafast in.mp4
    stand_in 'exec sleep 600'
    start "$PWD/in.mp4" out.mp4 "${streaks[@]}"
    await id
    local children
    children=$(pgrep -P "$child")
    equal "$(wc -w <<<"$children")" 2
    kill -INT "$child"
    ends_with 130
    equal "$(lines stderr)" 1
    says 'interrupted at frame [0-9]+; nothing was saved'
    for id in $children; do ! kill -0 "$id" 2>/dev/null || fail "process $id lives on"; done
    absent out.mp4
    no_litter
}

test_without_ffmpeg_it_says_how_to_get_it() {
    clip in.mp4
    exits 1 env PATH=/nowhere "$PIXSORT" in.mp4 out.mp4
    says 'video needs ffmpeg.*install ffmpeg'
    exits 1 env PATH=/nowhere "$PIXSORT" in.png out.png --animate out.gif
    says 'video needs ffmpeg'
    absent out.png
    env PATH=/nowhere "$PIXSORT" in.png --animate out.webp --frames 3 --iters 9
    env PATH=/nowhere "$PIXSORT" out.webp out.apng --iters 0
}

test_only_its_own_videos_are_replaced_and_they_hold_their_recipe() {
    clip in.mp4
    local format options=(--streak 0..90 --threshold "0:1$(printf '..0.%s:1' {101..130})" --bounce)
    for format in mp4 webm gif webp; do
        pixsort in.png out.$format "${options[@]}" --frames 2
        exits 0 pixsort --recipe out.$format
        says 'out.mp4 --streak 0..90 .*0.13:1 .*--bounce$' stdout
        pixsort in.png out.$format --streak 0..9 --frames 2
    done
    ff -i out.mp4 -c copy edited.mp4
    refuses 2 'not marked' in.mp4 edited.mp4
    refuses 2 'it is the input' in.mp4 in.mp4
}

test_what_does_not_suit_a_video_is_refused() {
    clip in.mp4
    refuses 2 'it is a clip.*\.mkv' in.mp4 out.png
    refuses 2 'frames are saved as' in.mp4 out.avi
    refuses 2 'keeps its own timing' in.mp4 out.mp4 --fps 10
    refuses 2 'paces a clip.s ramps' in.mp4 out.mp4 --bounce
    refuses 2 'as with --sequence.*--time' in.mp4 out.mp4 --time 1
    refuses 2 'a still cannot be saved as .mp4.*--animate' in.png out.mp4
    refuses 1 'cannot come through a pipe' - out.mp4 <in.mp4
    refuses 1 'give a still picture' in.mp4 in.png - --sequence
}

run_tests "$@"
