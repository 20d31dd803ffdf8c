package storetest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	stateDir       = ".local/state/safegh"
	ownComment     = "safegh api repos/acme/widgets/issues/1/comments -f body="
	foreignComment = "safegh api repos/stranger/widgets/issues/1/comments -f body='It fails on arm64.'"
	noRoom         = "ulimit -f 0; " // which stands in for a full disk
)

// A garbling changes a word, and leaves a file well-formed.
type garbling struct{ from, to string }

// whileDamaged damages the files that match pattern in each way, calls try, and mends them again.
func whileDamaged(t *testing.T, pattern string, garblings []garbling, try func()) {
	t.Helper()
	ways := map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(text []byte) []byte { return text[:min(len(text)/2, 40)] },
		"zeroed":    func(text []byte) []byte { return make([]byte, len(text)) },
	}
	for _, g := range garblings {
		ways["garbled to "+g.to] = func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(g.from), []byte(g.to)) }
	}
	paths, _ := filepath.Glob(pattern)
	whole := map[string][]byte{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		whole[path] = text
	}
	for name, damage := range ways {
		t.Logf("%s is %s", filepath.Base(pattern), name)
		changed := false
		for path, text := range whole {
			changed = changed || !bytes.Equal(damage(text), text)
			check(t, os.WriteFile(path, damage(text), 0o600))
		}
		if !changed {
			t.Fatal("which changed nothing")
		}
		try()
	}
	for path, text := range whole {
		check(t, os.WriteFile(path, text, 0o600))
	}
}

func expectArrived(m *scenario.Machine, want string) {
	m.T.Helper()
	if got := strings.Join(m.Arrived(), " "); got != want {
		m.T.Fatalf("%q arrived, want %q", got, want)
	}
}

func TestADamagedRecordSendsNothing(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must("safegh api -X PATCH repos/acme/widgets/issues/1 -f title=Crash")
	garblings := []garbling{{from: "empty name", to: "empty nbme"}}
	whileDamaged(t, filepath.Join(m.Home, stateDir, "records/*.jsonl"), garblings, func() {
		scenario.ExpectText(t, m.Run("safegh undo --yes").String(), "record")
		expectArrived(m, "PATCH")
	})
	m.Expect("safegh undo --yes", 0, "empty name")
	expectArrived(m, "PATCH updateIssue")
}

func TestADamagedCountMakesNoRoom(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy("[[writes]]\nkinds = ['comment']\nafter = 2")
	m.Must(ownComment + "First.")
	padCounts := func(width int) {
		m.Must(fmt.Sprintf(`for f in ~/%s/write-counts.v1.*.jsonl; do text=$(sed 's/^ *//' "$f"); printf %%%ds "$text" >"$f"; done`, stateDir, width))
	}
	padCounts(1000) // so that the room ends within the next line
	m.Expect("ulimit -f 1; "+ownComment+"Second.", 3, "file too large")
	padCounts(1)
	m.Must(ownComment + "Second.") // so a full disk is no damage
	garblings := []garbling{{from: `"acts"`, to: `"actz"`}, {from: `"time":"2`, to: `"time":"1`}}
	whileDamaged(t, filepath.Join(m.Home, stateDir, "write-counts.v1.*.jsonl"), garblings, func() {
		m.Must("safegh api repos/acme/widgets/issues/1/labels -f 'labels[]=bug'") // which has no limit
		m.Expect(ownComment+"Third.", 3, "write-policy", "is damaged")
	})
	m.Must("rm ~/" + stateDir + "/write-counts.v1.*.jsonl && " + ownComment + "Third.")
}

func TestADamagedClaimLetsNoDuplicateBy(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy("[rules]\nduplicate = 'deny'")
	m.Must(ownComment + "'It is done.'")
	garblings := []garbling{{from: `"sent"`, to: `"sant"`}, {from: `"key"`, to: `"kez"`}}
	whileDamaged(t, filepath.Join(m.Home, stateDir, "posts.v1/*.json"), garblings, func() {
		m.Expect(ownComment+"'It is done.'", 3, "duplicate")
	})
	expectArrived(m, "POST")
}

func TestDamagedGrantsReachNoFurther(t *testing.T) {
	m := scenario.NewMachine(t)
	if r := m.AtTerminal("safegh grant 'stranger/widgets#7'", "y\n"); r.Code != 0 {
		t.Fatal(r)
	}
	garblings := []garbling{{from: `"number"`, to: `"numbes"`}, {from: `"target"`, to: `"targes"`}}
	whileDamaged(t, filepath.Join(m.Home, ".config/safegh/grants.json"), garblings, func() {
		m.Expect(foreignComment, 3, "bad-policy", "safegh revoke")
	})
	m.Expect(foreignComment, 3, "foreign-owner")
	expectArrived(m, "")
}

func TestADamagedClientIsNotAdmitted(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Listen(scenario.AllowAcme...)
	garblings := []garbling{{from: `"sha256"`, to: `"sha257"`}}
	whileDamaged(t, filepath.Join(m.Broker.Home, ".local/share/safegh/broker/clients/*.json"), garblings, func() {
		if r := m.Run(ownComment + "Done."); r.Code == 0 {
			t.Error(r)
		}
	})
	expectArrived(m, "")
	m.Must(ownComment + "Done.")
}
