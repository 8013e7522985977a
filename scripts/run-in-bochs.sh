#!/usr/bin/env bash
# Runs a statically linked program on an emulated Ice Lake CPU, which has AVX-512.
#
#   scripts/run-in-bochs.sh PROGRAM [ARGUMENT...]
#
# Debian: bochs bochs-term bochsbios vgabios busybox-static cpio genisoimage isolinux
# syslinux-common. It boots the Linux kernel in LINUX_IMAGE, or else downloads Debian's.
#
# Bochs 2.7 takes a gather whose index register is zmm18, for example, for an illegal instruction,
# although it runs the same gather with zmm2. Suspect that first if a program dies of one here.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/root" "$work/disc"
cp "$1" "$work/root/program"
shift
[[ -z ${LINUX_IMAGE:-} ]] || cp "$LINUX_IMAGE" "$work/disc/linux"
cd "$work"

if [[ ! -f disc/linux ]]; then
    apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2; exit }')"
    dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' > disc/linux
fi
cp "$(command -v busybox)" root/busybox
cat > root/init << END
#!/busybox sh
export QUEENS_EXPECT_KERNELS=${QUEENS_EXPECT_KERNELS@Q}
/program ${*@Q}
echo "exit status \$?"
/busybox sleep 1
/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) > disc/initrd

cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc/
# Bochs 2.7 reports sizes for the compacted register save that Linux rejects, along with all of AVX.
echo "default linux initrd=initrd console=ttyS0 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm" \
    > disc/isolinux.cfg
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat > bochsrc << END
cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
megs: 1024
display_library: term
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
speaker: enabled=0
sound: driver=dummy
log: bochs.log
panic: action=fatal
END
# Debian's build starts in its debugger, and its display needs a terminal.
echo continue > debugger
touch serial.log
TERM=vt100 timeout 3600 script --quiet --command "bochs -q -f bochsrc -rc debugger" screen.log \
    < /dev/null > /dev/null &
tail --pid=$! -n +1 -f serial.log
grep -q "^exit status 0" serial.log || { tail bochs.log screen.log >&2; exit 1; }
