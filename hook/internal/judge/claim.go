package judge

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/textfile"
	"github.com/safegh/safegh/internal/xdg"
)

// claimLifetime is how long a claim counts. An agent may run its entries one after the other.
const claimLifetime = 2 * deadline

// judgedElsewhere reports whether another entry has taken this very event, and otherwise claims it.
// An agent runs a checkout's entry beside the user's or an administrator's, and some run other agents'
// entries too. It obeys a denial by any.
//
// Settings do not show whether the other entry really runs, so only its claim counts. A claim by the same
// kind of entry is from an earlier call that looked the same. On any failure both judge.
func judgedElsewhere(agent *agents.Agent, x *agents.Exchange, payload []byte) bool {
	e := x.Event
	if e.Session == "" || e.Session == agents.DoctorSession {
		return false
	}
	entry := "other"
	switch {
	case x.Entry != "":
		entry = x.Entry
	case os.Getenv(hookline.Variable) == hookline.Project:
		entry = hookline.Project
	case !checkoutRegisters(agent, checkout.Root(e.Dir)):
		return false
	}
	dir := filepath.Join(xdg.DataDir(), "claims")
	_ = os.MkdirAll(dir, 0o700) // or no claim is made
	dropOldClaims(dir)
	claim := filepath.Join(dir, fmt.Sprintf("%s-%x", e.Agent, sha256.Sum256(payload)))
	if os.Symlink(entry, claim) == nil { // which makes a name and its content in one step
		return false
	}
	holder, err := os.Readlink(claim)
	return err == nil && holder != entry
}

func checkoutRegisters(agent *agents.Agent, root string) bool {
	return root != "" && slices.ContainsFunc(agent.ProjectFiles, func(name string) bool {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return false
		}
		text, _ := textfile.ReadFile(path) // one that cannot be read registers nothing
		return bytes.Contains(text, []byte(hookline.Mark))
	})
}

func dropOldClaims(dir string) {
	claims, _ := os.ReadDir(dir)
	for _, claim := range claims {
		if info, err := claim.Info(); err == nil && time.Since(info.ModTime()).Abs() > claimLifetime {
			_ = os.Remove(filepath.Join(dir, claim.Name()))
		}
	}
}
