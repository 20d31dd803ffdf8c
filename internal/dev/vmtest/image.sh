#!/bin/sh
# Usage: image.sh RELEASE DIR
#
# Builds the guest into DIR: a kernel, an initrd and a root file system. The
# image holds nothing of safegh's, so it outlasts changes to the code. At boot it
# runs the program "start" from its second disk, then powers off.
set -eu
release=$1 dir=$2
PATH=$PATH:/usr/sbin:/sbin

for tool in mmdebstrap genext2fs resize2fs qemu-system-x86_64; do
	command -v $tool >/dev/null || {
		echo "$tool is missing. On Debian: apt-get install mmdebstrap genext2fs e2fsprogs qemu-system-x86" >&2
		exit 1
	}
done

mkdir -p "$dir"
cat >"$dir/vmtest.service" <<'UNIT'
[Unit]
After=systemd-logind.service systemd-user-sessions.service
SuccessAction=poweroff-force
FailureAction=poweroff-force

[Service]
ExecStartPre=mount -r /dev/vdb /opt
ExecStart=/opt/start
StandardOutput=tty
TTYPath=/dev/ttyS1

[Install]
WantedBy=multi-user.target
UNIT

# Netdata is there, in a release that has it, for the test that starts it.
echo "Building a Debian $release guest into $dir, which takes about 400 MB."
mmdebstrap --variant=essential --architectures=amd64 \
	--include=linux-image-cloud-amd64,systemd-sysv,udev,dbus,dbus-user-session,libpam-systemd,passwd,procps,mount \
	--include='?exact-name(netdata-core)' \
	--customize-hook='rm -f "$1"/etc/systemd/system/*.wants/netdata.service "$1"/etc/systemd/system/timers.target.wants/*' \
	--customize-hook="upload '$dir/vmtest.service' /etc/systemd/system/vmtest.service" \
	--customize-hook='chroot "$1" systemctl enable vmtest.service' \
	--customize-hook='chroot "$1" useradd --create-home --uid 1000 --shell /bin/bash tester' \
	--customize-hook='echo guest >"$1/etc/hostname"; : >"$1/etc/resolv.conf"' \
	--customize-hook="download /vmlinuz '$dir/vmlinuz'" \
	--customize-hook="download /initrd.img '$dir/initrd.img'" \
	"$release" "$dir/root.ext2"
resize2fs -f "$dir/root.ext2" 1G
