package storetest

// These tests hold every store in safegh's folders to the same promise: what it has acknowledged stays.

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	childVariable = "SAFEGH_TEST_WRITER"
	rotationSize  = 128 << 20
	roomy         = 1 << 40
)

var stores = map[string]func(name string) error{
	"journal": func(name string) error { return journal.Append(&journal.Entry{Outcome: journal.Sent, Action: name}) },
	"seen":    func(name string) error { return seen.Add(repo.PublicHost, []string{name}, time.Now()) },
	"grants": func(name string) error {
		return policy.AddGrant(policy.Grant{Target: repo.FromFullName(repo.PublicHost, name), Expires: time.Now().Add(time.Hour)})
	},
	"revoke": func(string) error { _, err := policy.Revoke(policy.Grant{}); return err },
}

// As a child, the test program writes to stores, and prints "STORE NAME" for each write that succeeded.
func TestMain(m *testing.M) {
	var (
		prefix, names string
		rounds        int
		room          uint64
	)
	if _, err := fmt.Sscan(os.Getenv(childVariable), &prefix, &names, &rounds, &room); err != nil {
		scenario.Main(m)
	}
	if room != roomy {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}); err != nil {
			panic(err)
		}
	}
	for round := range rounds {
		for store := range strings.SplitSeq(names, ",") {
			if name := fmt.Sprint(prefix, "-", round); stores[store](name) == nil {
				fmt.Println(store, name)
			}
		}
	}
	os.Exit(0)
}

// writer returns a child that can make no file longer than room.
func writer(t *testing.T, prefix, stores string, rounds int, room int64) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	// Under -race a program otherwise waits a second before it exits.
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", fmt.Sprintf("%s=%s %s %d %d", childVariable, prefix, stores, rounds, room))
	cmd.Stderr = os.Stderr
	return cmd
}

func acknowledged(t *testing.T, cmd *exec.Cmd) []string {
	out, err := cmd.Output()
	if err != nil {
		t.Error(err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func scratchHome(t *testing.T) string {
	home := filepath.Join(t.TempDir(), "a füll name")
	t.Setenv("TMPDIR", filepath.Dir(home))
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	t.Setenv("XDG_STATE_HOME", filepath.Join(home, "state"))
	return home
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectStored checks that every store opens and holds each of writes, and that it holds nothing that nobody wrote.
func expectStored(t *testing.T, writes []string) {
	t.Helper()
	entries, err := journal.Recent(math.MaxInt)
	check(t, err)
	journalled := map[string]bool{}
	for _, e := range entries {
		journalled[e.Action] = true
	}
	p, refusal := policy.Load("")
	if refusal != nil {
		t.Fatal(refusal)
	}
	holds := func(store, name string) bool {
		missing, err := seen.Missing(repo.PublicHost, []string{name}, time.Now())
		check(t, err)
		return map[string]bool{"journal": journalled[name], "seen": len(missing) == 0, "grants": p.Allows(repo.FromFullName(repo.PublicHost, name))}[store]
	}
	for _, write := range writes {
		if store, name, _ := strings.Cut(write, " "); !holds(store, name) {
			t.Errorf("%s was lost", write)
		}
	}
	if holds("seen", "other") || holds("seen", "") || holds("grants", "other") || p.Admin(repo.FromFullName(repo.PublicHost, "other")) {
		t.Error("something that was never written is seen or granted")
	}
}

// nearlyRotate leaves the journal room bytes short of its rotation. It then ends in zeros, as after a crash.
func nearlyRotate(t *testing.T, room int64) {
	check(t, stores["journal"]("first"))
	check(t, os.Truncate(filepath.Join(xdg.StateDir(), "journal.jsonl"), rotationSize-room))
}

func TestTwelveProcessesLoseNothing(t *testing.T) {
	scratchHome(t)
	const processes, rounds, grants = 12, 50, 4
	nearlyRotate(t, 40_000)
	var (
		all    sync.WaitGroup
		mu     sync.Mutex
		writes []string
	)
	for n := range processes {
		all.Go(func() {
			done := acknowledged(t, writer(t, fmt.Sprint("p", n), "journal,seen", rounds, roomy))
			done = append(done, acknowledged(t, writer(t, fmt.Sprint("p", n), "grants", grants, roomy))...)
			mu.Lock()
			defer mu.Unlock()
			writes = append(writes, done...)
		})
	}
	all.Wait()
	if want := processes * (2*rounds + grants); len(writes) != want {
		t.Errorf("%d writes succeeded, want %d", len(writes), want)
	}
	if _, err := os.Stat(filepath.Join(xdg.StateDir(), "journal.1.jsonl")); err != nil {
		t.Errorf("the journal was not rotated: %v", err)
	}
	expectStored(t, append(writes, "journal first"))
}

// Each child is killed somewhere in a loop that does nothing but write, and often holds a lock then.
func TestKilledAtAnyPoint(t *testing.T) {
	scratchHome(t)
	nearlyRotate(t, 5_000)
	writes := []string{"journal first"}
	for n := range 45 {
		cmd := writer(t, fmt.Sprint("p", n), []string{"journal", "seen", "grants"}[n%3], math.MaxInt32, roomy)
		out, err := cmd.StdoutPipe()
		check(t, errors.Join(err, cmd.Start()))
		for lines, count := bufio.NewScanner(out), 0; lines.Scan(); count++ {
			if writes = append(writes, lines.Text()); count == n%4 {
				time.Sleep(time.Duration(n) * 20 * time.Microsecond)
				check(t, cmd.Process.Kill())
			}
		}
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("the child ended by itself: %v", err)
		}
	}
	expectStored(t, writes)
}

func TestFullDisk(t *testing.T) {
	scratchHome(t)
	const all, rounds = "journal,seen,grants", 3
	writes := acknowledged(t, writer(t, "before", all, rounds, roomy))
	size := func(path ...string) int64 {
		info, err := os.Stat(filepath.Join(path...))
		check(t, err)
		return info.Size()
	}
	// The room runs out at the start of a journal line, within it, and after a whole one.
	for _, spare := range []int64{0, 1, 2, 60, 200} {
		done := acknowledged(t, writer(t, fmt.Sprint("full", spare), all, rounds, size(xdg.StateDir(), "journal.jsonl")+spare))
		if journalled := strings.Count(strings.Join(done, " "), "journal"); journalled != int(spare/200) {
			t.Errorf("with %d bytes to spare, %d lines were said to be stored", spare, journalled)
		}
		writes = append(writes, done...)
	}
	if done := acknowledged(t, writer(t, "none", all, rounds, size(xdg.ConfigDir(), "grants.json")/2)); len(done) > 0 {
		t.Errorf("with no room, %q were said to be stored", done)
	}
	after := acknowledged(t, writer(t, "after", all, 1, roomy))
	if len(after) != 3 {
		t.Errorf("with room again, only %q were stored", after)
	}
	expectStored(t, append(writes, after...))

	acknowledged(t, writer(t, "none", "revoke", 1, 0))
	if left, err := policy.Grants(time.Now()); err != nil || len(left) > 0 {
		t.Errorf("with no room, revoking left %v (%v)", left, err)
	}
}

// Wherever a file is cut, what lay before the cut stays, the next write is whole, and no grant is half in force.
func TestTornFiles(t *testing.T) {
	scratchHome(t)
	check(t, errors.Join(stores["journal"]("whole"), stores["journal"]("torn"), stores["grants"]("acme/widgets")))
	path := filepath.Join(xdg.StateDir(), "journal.jsonl")
	text, err := os.ReadFile(path)
	check(t, err)
	for cut := strings.IndexByte(string(text), '\n'); cut < len(text); cut++ {
		check(t, errors.Join(os.WriteFile(path, text[:cut], 0o600), stores["journal"]("next")))
		expectStored(t, []string{"journal whole", "journal next"})
	}

	path = filepath.Join(xdg.ConfigDir(), "grants.json")
	text, err = os.ReadFile(path)
	check(t, err)
	for cut := range len(text) - 1 {
		check(t, os.WriteFile(path, text[:cut], 0o600))
		if p, refusal := policy.Load(""); refusal == nil || p.HasGrants() {
			t.Fatalf("%q was taken for grants", text[:cut])
		}
	}
}
