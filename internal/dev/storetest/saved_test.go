package storetest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	savedDir = ".local/share/safegh/saved"
	makeWork = "echo staged >notes.txt && git add notes.txt && echo edited >notes.txt"
	showWork = "git show :notes.txt && cat notes.txt"
	theWork  = "staged\nedited\n"
	askHook  = `echo '{"session_id":"night","tool_name":"Bash","tool_input":{"command":"git reset --hard"}}' | safegh hook claude`
	undoSave = "safegh undo --yes $SAVE"

	// killingGit kills the program that runs it for the $KILL_AT-th time.
	killingGit = `#!/bin/sh
echo >>"$HOME/calls"
[ $(wc -l <"$HOME/calls") -ne "$KILL_AT" ] || { kill -9 $PPID; exit 1; }
PATH=${PATH#*:} exec git "$@"
`
	killed = 128 + 9
)

// havingSaved returns a machine on which theWork was saved as $SAVE, and then discarded.
func havingSaved(t *testing.T) *scenario.Machine {
	m := scenario.NewMachine(t)
	m.Setenv("CLAUDE_CODE_SESSION_ID", "night")
	m.Must("echo first >notes.txt && git add notes.txt && git -c user.name=Mona -c user.email=mona@example.com commit -qm Notes")
	m.Must(makeWork + " && " + askHook + " && git reset --hard && git prune")
	m.Setenv("SAVE", m.Journal()[0].ID)
	return m
}

func expectWorkReturns(m *scenario.Machine) {
	m.T.Helper()
	m.Must(undoSave)
	if got := m.Must(showWork); got != theWork {
		m.T.Errorf("%q came back", got)
	}
}

// killAtEachGit runs a line again and again, and kills safegh one git command later each time, until it ends by itself.
func killAtEachGit(m *scenario.Machine, line string) {
	m.T.Helper()
	m.Write("~/killing/git", killingGit)
	m.Must("chmod +x ~/killing/git")
	for n := 1; n < 50; n++ {
		r := m.Run(fmt.Sprintf(`rm -f ~/calls; export KILL_AT=%d PATH="$HOME/killing:$PATH"; %s; exit $?`, n, line))
		if r.Code == 0 && n > 3 {
			return
		} else if r.Code != killed {
			m.T.Fatalf("at git command %d: %s", n, r)
		}
	}
	m.T.Fatal("it never ended")
}

func TestAKillWhileSavingLeavesEarlierSavesWhole(t *testing.T) {
	m := havingSaved(t)
	m.Must("echo later >notes.txt && git add notes.txt")
	killAtEachGit(m, askHook)
	m.Must("git reset --hard && safegh undo --yes && grep later notes.txt && git reset --hard")
	expectWorkReturns(m)
}

func TestAKillWhileRestoringLosesNothing(t *testing.T) {
	m := havingSaved(t)
	killAtEachGit(m, undoSave)
	if got := m.Must(showWork); got != theWork {
		t.Errorf("%q came back", got)
	}
}

func TestAFullDiskLosesNoWorkInSilence(t *testing.T) {
	m := havingSaved(t)
	m.Must("echo later >notes.txt")
	scenario.ExpectText(t, m.Run(noRoom+askHook).String(), "unsaved-work")
	m.Must("git reset --hard")
	if r := m.Run(noRoom + undoSave); r.Code == 0 {
		t.Error(r)
	}
	m.Expect("cat notes.txt", 0, "first")
	expectWorkReturns(m)
}

func TestDamagedSavedWorkIsNotTakenForWhole(t *testing.T) {
	m := havingSaved(t)
	leavesTheTree := func() {
		if r := m.Run(undoSave); r.Code == 0 || !strings.Contains(r.String(), savedDir) {
			t.Errorf("want a failure that names the save\n%s", r)
		}
		if got := m.Must("git status --short notes.txt"); got != "" {
			t.Fatalf("the undo left %q", got)
		}
	}
	save := filepath.Join(m.Home, savedDir, "*")
	whileDamaged(t, filepath.Join(save, "[0-9]"), []garbling{{from: "ed\n", to: "ex\n"}}, leavesTheTree)
	whileDamaged(t, filepath.Join(save, "list.json"), []garbling{{from: `"copy"`, to: `"copz"`}}, leavesTheTree)
	expectWorkReturns(m)
}

func TestADamagedSizePushesNoSaveOut(t *testing.T) {
	m := havingSaved(t)
	m.Must("echo 9999999999 >~/" + savedDir + "/$SAVE/size")
	m.Must("echo later >notes.txt && " + askHook + " && git reset --hard")
	expectWorkReturns(m)
}
