package rules

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/saved"
)

// A Saving asks for a copy of the uncommitted work that a call would destroy.
type Saving struct {
	Losses []saved.Loss
	// Command is the first that destroys any, such as "git reset".
	Command string
	Keep    time.Duration
	// KeepIsKnown is false while the policy is broken. Keep is then the default, which may be less than the user chose.
	KeepIsKnown bool
	// Err says why some of the work cannot even be found.
	Err error
}

var errUnknownFolder = errors.New("the line does not show which working tree that is in")

// findSaving returns nil for a call that destroys no work. It starts no process.
func (c *call) findSaving() *Saving {
	var (
		saving *Saving
		moves  programs.GitMoves
	)
	for _, cmd := range c.local {
		g, isGit := programs.ReadGit(cmd)
		if !isGit {
			continue
		}
		if loss, discards := programs.GitDiscards(g); discards && c.policy.Keep() > 0 {
			if saving == nil {
				saving = &Saving{Command: "git " + g.Command, Keep: c.policy.Keep(), KeepIsKnown: c.policyFault == nil}
			}
			saving.add(cmd, moves.Widen(loss))
		}
		moves.Add(g)
	}
	return saving
}

func (s *Saving) add(cmd *shell.Command, loss saved.Loss) {
	switch place := loss.Dir + "/" + loss.Worktree; {
	case strings.Contains(place, "/tmp/tmp."+shell.Unknown): // what mktemp makes holds no work yet
	case strings.Contains(place, shell.Unknown), isRedirected(cmd, loss.Dir):
		s.Err = errUnknownFolder
	default:
		s.Losses = append(s.Losses, loss)
	}
}

// isRedirected reports whether git is given a repository or a working tree other than those at dir.
func isRedirected(cmd *shell.Command, dir string) bool {
	places := shell.Texts(shell.GitSyntax.Read(cmd.Args).Values("--work-tree"))
	for _, variable := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
		if value, _ := cmd.Env(variable); value != "" {
			places = append(places, value)
		}
	}
	return slices.ContainsFunc(places, func(place string) bool {
		return strings.TrimSuffix(cmd.Path(place), "/.git") != dir
	})
}

// Unsaved returns the answer to the event, given the answer d so far and why its work could not all be saved.
func (j Judgement) Unsaved(d *decision.Decision, cause error) *decision.Decision {
	reason := "`" + j.Effects.Save.Command + "` may destroy uncommitted work that safegh could not save: " + cause.Error()
	unsaved := stricter(nil, j.call.decisionOn(decision.UnsavedWork, found(reason,
		"What was not saved cannot be brought back by safegh undo. "+
			"Commit or move what matters first, or name only the paths that should go.")))
	if d == nil || unsaved == nil {
		return stricter(d, unsaved)
	}
	said, other := d, unsaved
	if unsaved.Verdict < d.Verdict {
		said, other = unsaved, d
	}
	return said.WithWays(slices.Concat(said.Ways, decision.Advise("Also, "+other.Reason))...)
}
