#!/usr/bin/env bash
# As root: installs the .deb in a minimal Debian without Python, uses it as an ordinary user, and
# removes it. Needs debootstrap, Xvfb and xdotool.   try-deb.sh PACKAGE [MIRROR]
set -euo pipefail
here=$(cd "$(dirname "$0")/../.." && pwd)
root=$here/build/minimal home="/home/Zoë B"
rm -rf --one-file-system "$root"
debootstrap --variant=minbase bookworm "$root" ${2:+"$2"} >/dev/null
cp "$1" "$root/tmp/svmstudio.deb"
inside() { chroot "$root" env DEBIAN_FRONTEND=noninteractive "$@"; }
as_user() {
  chroot --userspec=1000:1000 "$root" env -i HOME="$home" LANG=C.UTF-8 PATH=/usr/bin DISPLAY=:77 "$@"
}

inside apt-get -qq update
inside apt-get -qq install -y --no-install-recommends /tmp/svmstudio.deb >/dev/null
if inside sh -c 'command -v python3'; then echo "Python came with it" && exit 1; fi
inside useradd --uid 1000 --create-home --home-dir "$home" zoe
install -o 1000 "$here/tests/fixtures/version-1.svmproj" "$root$home/my work.svmproj"

Xvfb :77 -screen 0 1280x720x24 &
server=$!
mount -t proc proc "$root/proc"
mount -t tmpfs shm "$root/dev/shm"
trap 'kill $server; umount -l "$root/proc" "$root/dev/shm"' EXIT
sleep 2
as_user svmstudio --self-test

as_user timeout 20 svmstudio "$home/my work.svmproj" &
DISPLAY=:77 timeout 15 xdotool search --sync --name "my work.svmproj" >/dev/null
wait $! || true
echo "It opened the project."

inside apt-get -qq purge -y svmstudio >/dev/null
left=$(find "$root/usr" "$root/etc" "$root/opt" -iname '*svmstudio*')
if [ -n "$left" ]; then echo "Left behind: $left" && exit 1; fi
echo "It uninstalled cleanly."
