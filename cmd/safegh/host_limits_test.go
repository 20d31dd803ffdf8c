package main_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

// Every line here names a --root. The running machine is tried only by `make test-vm`.
func TestHostLimits(t *testing.T) {
	const (
		plan   = "safegh host-limits --root ~/host"
		apply  = plan + " --apply"
		remove = plan + " --remove"
		dropIn = "~/host/etc/systemd/system/user-.slice.d/20-safegh.conf"
		slice  = "~/host/sys/fs/cgroup/user.slice/user-1000.slice/"
		// unchanged runs a command, and then shows how the folder differs.
		unchanged = `tree() { find ~/host -type f -exec cksum {} + | sort; }; was=$(tree); unchanged() { "$@"; code=$?; [ "$was" = "$(tree)" ] || echo CHANGED; ` +
			`return $code; }; unchanged `
	)
	// The host has room for 50,000 tasks and 1000 MiB, and then these pairs of path and text.
	host := func(more ...string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			files := append([]string{
				"~/host/proc/meminfo", "MemTotal: 1024000 kB\n", "~/host/proc/sys/kernel/threads-max", "50000\n",
				"~/host/proc/sys/kernel/pid_max", "4194304\n", "~/host/proc/sys/kernel/panic", "0\n",
				slice + "pids.current", "12\n", slice + "pids.max", "16500\n", slice + "memory.current", "104857600\n",
			}, more...)
			for i := 0; i < len(files); i += 2 {
				m.Write(files[i], files[i+1])
			}
		}
	}
	netdata := host("~/host/etc/netdata/netdata.conf", "")
	changed := scenario.Says("CHANGED")
	scenario.Run(t, []scenario.Case{
		{Name: "the plan", Setup: host(), Line: unchanged + plan, Omits: scenario.Says("CHANGED", "netdata"),
			Says: scenario.Says("(not installed)", "TasksMax=2%", "MemoryHigh=60%", "MemoryMax=70%", "kernel.panic=10", "12 tasks", "16500 tasks", "1000 tasks",
				"700 MiB")},
		{Name: "an empty folder", Before: "mkdir ~/host", Line: apply + " >/dev/null && cat " + dropIn + " ~/host/etc/sysctl.d/*",
			Says: scenario.Says("[Slice]\nTasksMax=2%\nMemoryHigh=60%\nMemoryMax=70%\n", "\nkernel.panic=10\n")},
		{Name: "Netdata can read its alarms", Setup: netdata, Before: "umask 077; " + apply,
			Line: "cd ~/host/etc/netdata; ls -ld health.d health.d/*; cat health.d/*",
			Says: scenario.Says("drwxr-xr-x", "-rw-r--r--", "system.active_processes", "system.memory_some_pressure")},
		{Name: "nothing live is changed", Setup: netdata, Omits: scenario.Says("RAN"), Says: scenario.Says("live: 0 16500"),
			Before: `mkdir ~/bin; for p in systemctl sysctl netdatacli; do printf '#!/bin/sh\necho RAN >>~/ran\n' >~/bin/$p; done; chmod +x ~/bin/*; touch ~/ran`,
			Line:   "PATH=~/bin:$PATH; " + apply + " && echo live: $(cat ~/host/proc/sys/kernel/panic " + slice + "pids.max) && " + remove + " && cat ~/ran"},
		{Name: "applied twice", Setup: netdata, Before: apply, Line: unchanged + apply, Says: scenario.Says("unchanged"), Omits: scenario.Says("CHANGED", "wrote")},
		{
			Name:  "removed",
			Setup: netdata,
			Line:  unchanged + "eval '" + apply + " && " + remove + "' && ! ls -d ~/host/etc/systemd/system/*",
			Says:  scenario.Says("removed"),
			Omits: changed,
		},
		{Name: "nothing to remove", Setup: host(), Line: unchanged + remove, Says: scenario.Says("No file"), Omits: changed},

		{Name: "too many tasks", Setup: host(slice+"pids.current", "1001"), Line: unchanged + apply, Code: 1,
			Says: scenario.Says("user-1000.slice uses 1001 tasks, which exceeds TasksMax=2% (1000 tasks)"), Omits: changed},
		{Name: "the plan says so", Setup: host(slice+"pids.current", "1001"), Line: plan, Says: scenario.Says("--apply would refuse", "1001 tasks")},
		{Name: "too much memory", Setup: host(slice+"memory.current", "681574400"), Line: unchanged + apply, Code: 1,
			Says: scenario.Says("650 MiB, which exceeds MemoryHigh=60% (600 MiB)"), Omits: scenario.Says("CHANGED", "MemoryMax")},
		{
			Name:  "cache is not use",
			Setup: host(slice+"memory.current", "943718400", slice+"memory.stat", "inactive_file 838860800\n"),
			Line:  apply,
			Says:  scenario.Says("100 MiB"),
		},
		{Name: "a container's limit is the total", Setup: host("~/host/sys/fs/cgroup/pids.max", "500"), Line: apply, Code: 1, Says: scenario.Says("(10 tasks)")},

		{Name: "another's file is kept", Setup: host("~/host/etc/sysctl.d/60-safegh.conf", "vm.swappiness=1\n"), Line: unchanged + apply + " || unchanged " + remove,
			Says: scenario.Says("is not safegh's", "which safegh did not write"), Omits: changed},
		{Name: "an edited file is kept", Setup: host(), Before: apply + " && echo CPUWeight=50 >>" + dropIn, Line: apply + " || " + remove + " || cat " + dropIn,
			Says: scenario.Says("edited since safegh wrote it", "left in place", "CPUWeight=50")},
		{
			Name:   "a masking link is kept",
			Setup:  host(),
			Before: "mkdir -p ~/host/etc/sysctl.d && ln -s /dev/null ~/host/etc/sysctl.d/60-safegh.conf",
			Line:   apply,
			Code:   1,
			Says:   scenario.Says("is not safegh's"),
		},
		{
			Name:   "a link does not lead out",
			Setup:  host(),
			Before: "mkdir ~/outside && ln -s ~/outside ~/host/etc",
			Line:   apply + " && rmdir ~/outside",
			Says:   scenario.Says("wrote"),
		},

		{Line: "safegh host-limits --root ''", Code: 1, Says: scenario.Says(`--root: "" is not a folder`)},
		{Line: apply, Code: 1, Says: scenario.Says("is not a folder")},
		{Line: apply + " --remove", Code: 1, Says: scenario.Says("do not go together")},
	})
}
