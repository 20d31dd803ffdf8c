package judge

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/hook/internal/effects"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/internal/stack"
	"github.com/safegh/safegh/internal/xdg"
)

// Lean is the [Decider] of safegh-hook. It leaves to safegh the start and the end of a session, and each call
// for which a rule needs gh's configuration or the network.
func Lean(ctx context.Context, e event.Event) (d *decision.Decision, decided bool) {
	if e.Kind == event.SessionStart || e.Kind == event.SessionEnd {
		return nil, false
	}
	// Judging changes nothing, so a judgement that lacked a lookup can be dropped. Cancelling cuts it short.
	judging, giveUp := context.WithCancel(ctx)
	defer giveUp()
	judgement := rules.Judge(judging, e, leanLookups(giveUp))
	if judging.Err() != nil {
		return nil, false
	}
	return effects.Apply(ctx, e, judgement), true
}

// leanLookups calls giveUp in place of each lookup that is not cheap.
func leanLookups(giveUp func()) rules.Lookups {
	l := CheapLookups()
	l.Protection = func(context.Context, repo.Name, string) (rules.Protection, bool) {
		giveUp()
		return rules.Protection{}, false
	}
	l.Unseen = func(string, []string) []string { giveUp(); return nil }
	l.Nodes = func(context.Context, string, []string) map[string]route.Node { giveUp(); return nil }
	l.IsGitHub = func(string) bool { giveUp(); return false }
	l.GhAliases = func() ghargs.Aliases { giveUp(); return nil }
	l.GhConfigDir = func() string { giveUp(); return "" }
	l.GhLacks = func(context.Context, []string) bool { giveUp(); return false }
	l.Viewer = func(context.Context, string) string { giveUp(); return "" }
	l.Repository = func(context.Context, repo.Name) *rules.Repository { giveUp(); return nil }
	l.MergedPullRequest = func(context.Context, repo.Name, string) *stack.PullRequest { giveUp(); return nil }
	l.Broker = func() string {
		if realpath.Exists(filepath.Join(xdg.ConfigDir(), xdg.ConnectionFile)) {
			giveUp()
		}
		return ""
	}
	return l
}

// handOver has safegh judge the event, from the start.
func handOver(ctx context.Context, agentName, eventName string, payload []byte) (reply, error) {
	safegh, err := program.Sibling("safegh")
	if err != nil {
		return reply{}, err
	}
	cmd := exec.CommandContext(ctx, safegh, "hook", agentName)
	if eventName != "" {
		cmd.Args = append(cmd.Args, eventName)
	}
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(payload), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return reply{}, fmt.Errorf("%s failed (%w) %s", safegh, err, printable.Excerpt(stderr.String(), 200))
	}
	return reply{handedOver: true, stdout: stdout}, nil
}
