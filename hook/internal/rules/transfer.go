package rules

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/seen"
)

// A transfer is what cp, mv and their like are asked to do.
type transfer struct {
	from       []string
	to         string
	intoFolder bool
	moves      bool // the sources are removed
	prunes     bool // what they lack is removed from the destination
	dryRun     bool
}

// readTransfer reads cp, mv, ln, install, rsync or scp.
func readTransfer(cmd *shell.Command) transfer {
	syntax := shell.Syntax{Flags: "-t= --target-directory= -S= --suffix= -m= --mode= -o= --owner= -g= --group="}
	switch cmd.Name {
	case "rsync":
		syntax = rsyncSyntax
	case "scp":
		syntax = shell.Syntax{Flags: "-i= -o= -P= -F= -J= -l= -c= -S="}
	}
	args := syntax.Read(cmd.Args)
	t := transfer{from: shell.Texts(args.Operands), moves: cmd.Name == "mv" || args.Has("--remove-source-files")}
	if cmd.Name == "rsync" {
		t.prunes, t.dryRun = rsyncDeletes(args), args.Has("-n", "--dry-run")
	}
	if folder, ok := args.Last("-t", "--target-directory"); ok && folder.Text != "" {
		t.to, t.intoFolder = folder.Text, true
	} else if last := len(t.from) - 1; last > 0 {
		t.from, t.to = t.from[:last], t.from[last]
		mustBeFolder := last > 1 || strings.HasSuffix(t.to, "/")
		t.intoFolder = !args.Has("-T", "--no-target-directory") && (mustBeFolder || isFolder(cmd.Path(t.to)))
	} else if cmd.Name == "ln" {
		t.to, t.intoFolder = ".", true
	}
	return t
}

// destinations returns where each source ends up.
func (t transfer) destinations(cmd *shell.Command) []string {
	paths := make([]string, len(t.from))
	for i, from := range t.from {
		paths[i] = t.to
		if contents := cmd.Name == "rsync" && strings.HasSuffix(from, "/"); t.intoFolder && !contents {
			paths[i] = strings.TrimSuffix(t.to, "/") + "/" + filepath.Base(from)
		}
	}
	return paths
}

// isRemote recognises host:path.
func isRemote(operand string) bool {
	host, _, ok := strings.Cut(operand, ":")
	return ok && !strings.Contains(host, "/")
}

var rsyncSyntax = shell.Syntax{
	Flags: "-e= -f= -B= -M= -T= --rsh= --filter= --exclude= --include= --exclude-from= --include-from= " +
		"--files-from= --rsync-path= --chmod= --chown= --link-dest= --backup-dir= --bwlimit= --port= --timeout= " +
		"--log-file= --out-format= --info= --max-delete= --max-size= --password-file=",
}

// rsyncDeletes reports whether rsync would delete what the source lacks.
func rsyncDeletes(args shell.Args) bool {
	return slices.ContainsFunc(args.Flags, func(flag shell.Flag) bool {
		return flag.Name == "--del" || strings.HasPrefix(flag.Name, "--delete")
	})
}

// DryRunScope is the name under which the dry runs of e's session are kept among the seen IDs.
func DryRunScope(e event.Event) string { return "rsync " + e.Agent + " " + e.Session }

// rsyncDelete finds an rsync that deletes, unless the agent has seen its dry run
// in an earlier call. One on the same line would have had no reader.
func rsyncDelete(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if cmd.Name != "rsync" {
			return nil
		}
		args := rsyncSyntax.Read(cmd.Args)
		if !rsyncDeletes(args) || args.Has("--help", "--list-only") {
			return nil
		}
		transfer := []string{transferKey(cmd, args)}
		if args.Has("-n", "--dry-run") {
			c.effects.Memory.DryRuns = append(c.effects.Memory.DryRuns, transfer...)
			return nil
		}
		if missing, err := seen.Missing(DryRunScope(c.Event), transfer, time.Now()); err == nil && len(missing) == 0 {
			return nil
		}
		dryRun := "rsync --dry-run --itemize-changes " + spell(cmd.Args[:min(len(cmd.Args), 100)])
		return found("rsync --delete removes whatever the destination has and the source lacks, "+
			"and this session has not seen its dry run",
			"It passes after an earlier call has shown what it would delete: "+dryRun)
	})
}
