package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/route"
)

// screenArguments reads the arguments before gh does. A user may let an agent run safegh
// unasked, so they must not be a way to run another program or print the token.
// A direct command works on gh's real configuration, and is not put behind the gate.
func screenArguments(args []string, aliases ghargs.Aliases, asGh bool) (_ []string, direct bool, _ *decision.Decision) {
	expanded, script := aliases.Expand(args)
	if script != "" {
		if asGh {
			return args, false, nil
		}
		return nil, false, local("the alias " + CommandName(args) + " runs a shell")
	}
	kind, reason := ghargs.Classify(expanded)
	if asGh {
		return expanded, kind == ghargs.Direct || kind == ghargs.Local, nil
	}
	// gh ignores an alias that hides a built-in command, so what was typed counts too.
	if _, why := ghargs.Classify(args); why != "" {
		reason = why
	}
	if slices.ContainsFunc(expanded, namesTokenFile) {
		reason = "an argument names a file that holds gh's token"
	}
	if reason != "" {
		return nil, false, local(reason)
	}
	return expanded, kind == ghargs.Direct, nil
}

func local(reason string) *decision.Decision {
	return decision.Refuse(decision.LocalCommand,
		reason+", and safegh neither runs other programs nor shows or changes gh's own set-up",
		"gh itself does this, where the user permits it.")
}

// CommandName returns the words that name a command, such as "auth token", and none of its arguments.
func CommandName(args []string) string {
	words := ghargs.Words(args)
	return strings.Join(words[:min(len(words), 2)], " ")
}

// namesTokenFile finds the arguments by which `api -F text=@FILE` or `gist create FILE` would show the token.
func namesTokenFile(arg string) bool {
	hosts, err := os.Stat(filepath.Join(config.ConfigDir(), "hosts.yml"))
	_, value, _ := strings.Cut(arg, "=")
	_, file, _ := strings.Cut(arg, "=@")
	for _, path := range []string{arg, value, file, strings.TrimPrefix(arg, "-F")} {
		if info, missing := os.Stat(path); missing == nil {
			resolved, _ := filepath.EvalSymlinks(path)
			resolved, _ = filepath.Abs(resolved)
			isHosts := err == nil && os.SameFile(info, hosts)
			if isHosts || route.Match("/proc/**/environ", resolved) {
				return true
			}
		}
	}
	return false
}
