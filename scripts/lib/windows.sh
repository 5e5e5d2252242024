# shellcheck shell=bash
# What a build for Windows needs. The codecs are compiled from Debian's sources and linked in, as
# those built by Microsoft's compiler need its Redistributable.
# shellcheck disable=SC2154 # root, downloads and side_apt come from suite.sh, which is read first

mingw=x86_64-w64-mingw32
codecs=$downloads/windows

# cmake_codec FOLDER FLAGS [CMAKE OPTION...]
cmake_codec() {
    local flags="$2 -DNDEBUG -DWIN32_LEAN_AND_MEAN"
    quietly cmake -S "$1" -B "$1/built" -G Ninja -DCMAKE_SYSTEM_{NAME=Windows,PROCESSOR=AMD64} \
        -DCMAKE_{C_COMPILER=$mingw-gcc,CXX_COMPILER=$mingw-g++} -DCMAKE_{C,CXX}_FLAGS="$flags" \
        -DCMAKE_FIND_ROOT_PATH{="$codecs;/usr/$mingw",_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY} \
        -DCMAKE_INSTALL_{PREFIX="$codecs",LIBDIR="$codecs/lib"} -DCMAKE_BUILD_TYPE=None \
        -DBUILD_{SHARED_LIBS,TESTING}=OFF "${@:3}"
    quietly ninja -C "$1/built" install
}

# It runs in the folder of their sources. -O1 compiles sooner, and serves where the inner loops are
# written by hand, or seldom run.
compile_codecs() {
    cmake_codec libdeflate -O2 -DLIBDEFLATE_BUILD_{SHARED_LIB,GZIP}=OFF
    cmake_codec libjpeg-turbo -O1 -D{ENABLE_SHARED,WITH_TURBOJPEG}=OFF
    cmake_codec libwebp -O1 \
        -DWEBP_BUILD_{ANIM_UTILS,{C,D,V,GIF2,IMG2}WEBP,WEBPINFO,{,LIB}WEBPMUX,EXTRAS}=OFF
    # libtiff finds these three, and those above.
    cmake_codec lerc -Og
    cmake_codec libzstd/build/cmake "-O1 -DZSTD_NO_INLINE" \
        -DZSTD_{BUILD_{PROGRAMS,SHARED,DICTBUILDER},{LEGACY,MULTITHREAD}_SUPPORT}=OFF
    cmake_codec xz-utils -O1 -DXZ_{TOOL_{XZ,XZDEC,LZMADEC,LZMAINFO},DOC,NLS,THREADS}=no
    cmake_codec tiff "-O1 -DLZMA_API_STATIC -DLERC_STATIC" \
        -D{tiff-{tools,tests,contrib,docs},cxx}=OFF
    # Little CMS has no CMake files, and nothing to configure.
    (cd lcms2/src && quietly $mingw-gcc -O1 -DNDEBUG -DWIN32_LEAN_AND_MEAN -I../include -c ./*.c)
    $mingw-ar rcs "$codecs/lib/liblcms2.a" lcms2/src/*.o
    cp lcms2/include/lcms2.h "$codecs/include"
}

# Fills $codecs with the libraries, and their licences.
need_codecs() (
    local name recipe names=(lcms2 lerc libdeflate libjpeg-turbo libwebp libzstd tiff xz-utils)
    recipe=$(cksum <"${BASH_SOURCE[0]}")
    ! is_complete windows "$recipe" || return 0
    say "compiling the codecs for Windows in $codecs"
    rm -rf "$codecs"
    begin_apt "$codecs/sources/apt" deb-src trixie
    cd "$codecs/sources" || return
    quietly "${side_apt[@]}" source --download-only "${names[@]}" ||
        unavailable "could not download the codecs' sources"
    for name in "${names[@]}"; do
        quietly dpkg-source --extract "$name"_*.dsc "$name"
        mkdir -p "$codecs/licences/$name"
        find "$name" -maxdepth 1 -regextype egrep \
            -regex '.*/(LICENSE.*|COPYING|NOTICE|PATENTS|README.ijg)' \
            -exec cp -t "$codecs/licences/$name" {} +
    done
    compile_codecs
    rm -rf "$codecs/sources"
    mark_complete windows "$recipe"
)

install_for_windows() {
    install_for_build g{cc,++}-mingw-w64-x86-64-win32 libz-mingw-w64-dev cmake nasm dpkg-dev \
        scdoc mandoc zip jq
    need_codecs
}
