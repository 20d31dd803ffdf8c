//go:build vm

package vmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	testersSlice = cgroups + "/user.slice/user-1000.slice"
	panicFile    = "/proc/sys/kernel/panic"
	threadsMax   = "/proc/sys/kernel/threads-max"
)

func limitsOn(slice string) string {
	return strings.Join([]string{read(slice + "/pids.max"), read(slice + "/memory.high"), read(slice + "/memory.max")}, " ")
}

// newHost returns root's shell, and checks that the test leaves the guest as it was.
func newHost(t *testing.T) *shell {
	s := newShell(t)
	state := func() string {
		return limitsOn(testersSlice) + "\n" + read(panicFile) + "\n" + s.must("find /etc /run/systemd/system* -path '*safegh*' -o -path '*user-*.slice.d*'")
	}
	before := state()
	t.Cleanup(func() { equal(t, "the guest afterwards", state(), before) })
	return s
}

func setForTest(t *testing.T, file, value string) {
	before := read(file)
	check(t, os.WriteFile(file, []byte(value), 0))
	t.Cleanup(func() { check(t, os.WriteFile(file, []byte(before), 0)) })
}

func TestHostLimitsReadBackAndAreRemoved(t *testing.T) {
	setForTest(t, panicFile, "77")
	s := newHost(t)
	threads, err := strconv.Atoi(read(threadsMax))
	check(t, err)
	want := strconv.Itoa(threads*2/100) + " " + shareOfRAM(t, 60) + " " + shareOfRAM(t, 70)

	t.Log("\n" + s.must("safegh host-limits --apply"))
	equal(t, "the running slice", limitsOn(testersSlice), want)
	equal(t, "kernel.panic", read(panicFile), "10")
	holds(t, s.must("safegh host-limits --apply"), "unchanged /etc/systemd")

	s.must("systemctl start user-4242.slice; systemd-run --quiet --slice user-4242.slice --unit later sleep 600")
	equal(t, "a later slice", limitsOn(cgroups+"/user.slice/user-4242.slice"), want)
	s.must("systemctl stop later")
	s.must("echo 0 >" + panicFile + "; systemctl restart systemd-sysctl")
	equal(t, "kernel.panic as a boot sets it", read(panicFile), "10")

	t.Log("\n" + s.must("safegh host-limits --remove"))
}

func TestHostLimitsFailWhenOverridden(t *testing.T) {
	s := newHost(t)
	const override = "/run/systemd/system/user-1000.slice.d"
	s.must("mkdir " + override + `; printf '[Slice]\nMemoryMax=90%%\n' >` + override + "/50-admin.conf")
	r := s.run("safegh host-limits --apply")
	equal(t, "exit status", r.Code, 1)
	holds(t, r.Stderr, "did not take", "user-1000.slice/memory.max is")
	s.must("rm -r " + override + "; safegh host-limits --remove")
}

func TestHostLimitsRefuseWhatIsExceeded(t *testing.T) {
	s := newHost(t)
	s.must(`systemd-run --quiet --slice user-1000.slice --unit crowd sh -c 'for i in $(seq 110); do sleep 600 & done; wait'`)
	defer s.must("systemctl stop crowd")
	eventually(t, "the crowd gathered", func() bool { return read(testersSlice+"/crowd.service/pids.current") == "111" })
	setForTest(t, threadsMax, "5000")
	r := s.run("safegh host-limits --apply")
	equal(t, "exit status", r.Code, 1)
	holds(t, r.Stderr, "exceeds TasksMax=2% (100 tasks)")
}

func TestHostAlarmsReachNetdata(t *testing.T) {
	if _, err := os.Stat("/usr/sbin/netdata"); err != nil {
		t.Skip("this release of Debian has no Netdata")
	}
	s := newHost(t)
	s.must("systemctl start netdata")
	defer s.must("systemctl kill --signal KILL netdata; systemctl stop netdata")
	ask := func(question string) string {
		response, err := http.Get("http://127.0.0.1:19999/api/v1/" + question)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}
	eventually(t, "Netdata was up", func() bool { return strings.Contains(ask("charts"), "system.memory_some_pressure") })
	// An alarm is clear only once its lookup has found data.
	statuses := func() (found []string) {
		var answer struct {
			Alarms map[string]struct{ Name, Status string }
		}
		if json.Unmarshal([]byte(ask("alarms?all")), &answer) != nil {
			return []string{"no answer"}
		}
		for _, alarm := range answer.Alarms {
			if strings.HasPrefix(alarm.Name, "safegh_") {
				found = append(found, alarm.Status)
			}
		}
		return found
	}
	s.must("safegh host-limits --apply")
	eventually(t, "both alarms were clear", func() bool { return strings.Join(statuses(), " ") == "CLEAR CLEAR" })
	s.must("safegh host-limits --remove")
	eventually(t, "the alarms were gone", func() bool { return statuses() == nil })
}

func TestUserCannotChangeHostLimits(t *testing.T) {
	s := newShell(t)
	holds(t, s.must("safegh host-limits"), "user-1000.slice", "TasksMax=2%")
	for _, flag := range []string{"--apply", "--remove"} {
		want := scenario.Result{Stderr: "safegh: this needs root: sudo /opt/safegh host-limits " + flag + "\n", Code: 1}
		equal(t, flag, s.run("safegh host-limits "+flag), want)
	}
}
