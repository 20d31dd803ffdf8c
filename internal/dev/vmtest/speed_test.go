//go:build vm

package vmtest

import (
	"slices"
	"testing"
	"time"
)

// The figures are printed. It fails only if a command does, or warns.
func TestUserSpeed(t *testing.T) {
	const warmUps, runs = 2, 21
	plain, idle, busy := newShell(t), newAgent(t), newAgent(t)
	busy.leave(1) // which keeps the session's slice up between runs
	bare := []string{"/bin/true"}
	ours := []string{"/opt/safegh-run", "--", "/bin/true"}
	rows := []struct {
		name  string
		shell *shell
		argv  []string
		times []time.Duration
	}{
		{name: "the command alone", shell: plain, argv: bare},
		{name: "systemd-run --user --scope", shell: plain, argv: []string{"systemd-run", "--user", "--scope", "--quiet", "--", "/bin/true"}},
		{name: "safegh-run, starting the watcher", shell: idle.shell, argv: ours},
		{name: "safegh-run, the session's only run", shell: idle.shell, argv: ours},
		{name: "safegh-run, beside another run", shell: busy.shell, argv: ours},
	}
	// They take turns, so that a change in the host's load falls on all alike.
	for range warmUps + runs {
		plain.stopWatcher()
		for i, row := range rows {
			time.Sleep(300 * time.Millisecond) // so that none pays for clearing up after the last
			began := time.Now()
			if out, err := row.shell.command(row.argv...).CombinedOutput(); err != nil || len(out) > 0 {
				t.Fatalf("%v: %v\n%s", row.argv, err, out)
			}
			rows[i].times = append(row.times, time.Since(began))
		}
	}
	median := func(i int) float64 {
		return slices.Sorted(slices.Values(rows[i].times[warmUps:]))[runs/2].Seconds() * 1000
	}
	t.Logf("%-36s takes %5.1f ms, the median of %d; the target for safegh-run is 0.50", rows[0].name, median(0), runs)
	for i := 1; i < len(rows); i++ {
		added := median(i) - median(0)
		t.Logf("%-36s adds  %5.1f ms, %.2f of what systemd-run adds", rows[i].name, added, added/(median(1)-median(0)))
	}
}
