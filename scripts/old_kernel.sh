#!/usr/bin/env bash
# Runs the confinement tests on Debian's own kernel under QEMU, as an ordinary user.
#
# Usage: scripts/old_kernel.sh [KERNEL_PACKAGE]
# Needs Debian on x86-64, with gcc, qemu-system-x86, busybox-static and cpio. It needs neither root nor KVM.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

download_kernel() {
    local package=${1:-$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')}
    (cd "$work" && apt-get download -qq "$package")
    dpkg-deb --fsys-tarfile "$work"/*.deb | tar -x -C "$work" --wildcards './boot/vmlinuz-*'
}

# The guest gets the judge, its tests, and this machine's C compiler with the libraries that they all load.
make_root() {
    mkdir -p "$root"/{dev,proc,sys,tmp,etc,usr/{bin,lib,lib64,local/bin}}
    ln -s usr/bin usr/lib usr/lib64 "$root"
    local tests gcc
    tests=$(cargo test --locked --test cli --no-run 2>&1 | grep -o 'target/debug/deps/cli-[0-9a-f]*')
    strip -o "$root/usr/local/bin/tests" "$tests"
    strip -o "$root/usr/local/bin/judge" target/debug/judge

    gcc=$(gcc -dumpversion)
    dpkg -L bash gcc "gcc-$gcc" "cpp-$gcc" "libgcc-$gcc-dev" binutils binutils-x86-64-linux-gnu libc6-dev linux-libc-dev |
        grep -E '^/(usr/)?(bin|lib|include)/' | grep -v -E 'lto1|lto-dump|san\.' > "$work/files"
    local libraries
    libraries=$(ldd "$tests" /bin/bash /usr/bin/{gcc,as,ld} "$(gcc -print-prog-name=cc1)" | grep -o '/[^ :]*\.so[^ :]*')
    { cat "$work/files"; echo "$libraries"; } | sort -u | while read -r file; do
        [ ! -f "$file" ] || install -D "$file" "$root$file"
    done

    install /bin/busybox "$root/usr/bin"
    local tool
    for tool in $(/bin/busybox --list); do
        [ -e "$root/usr/bin/$tool" ] || ln -s busybox "$root/usr/bin/$tool"
    done
    echo 'user:x:1000:1000::/tmp:/bin/sh' > "$root/etc/passwd"
    cat > "$root/init" <<'INIT'
#!/bin/sh
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
mkdir /dev/shm && mount -t tmpfs shm /dev/shm && mount -t tmpfs tmp /tmp
ln -s /proc/self/fd /dev/fd && ln -s /proc/self/fd/0 /dev/stdin && ifconfig lo up
export PATH=/usr/local/bin:/usr/bin CI=true JUDGE_TEST_BINARY=/usr/local/bin/judge JUDGE_TEST_CACHE=/tmp/cache
echo "Linux $(uname -r)"
su -p user -c 'cd /tmp; export HOME=/tmp/home; judge doctor 2>&1 | grep Confinement; tests confinement:: --skip rustc --color never'
poweroff -f
INIT
    chmod -R a+rX "$root" && chmod +x "$root/init"
    (cd "$root" && find . | cpio --quiet --create --format newc --owner 0:0) > "$work/initramfs"
}

download_kernel "$@"
make_root
timeout 1h qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 3G -nic none -nographic -no-reboot \
    -kernel "$work"/boot/vmlinuz-* -initrd "$work/initramfs" -append 'console=ttyS0 quiet panic=-1' < /dev/null |
    tr -d '\r\033' | tee "$work/log"
grep -q '^test result: ok. [1-9]' "$work/log"
