package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/seen"
)

// DryRunScope is the name under which the dry runs of e's session are kept among the seen IDs.
func DryRunScope(e event.Event) string { return "rsync " + e.Agent + " " + e.Session }

// rsyncDelete finds an rsync that deletes, unless the agent has seen its dry run
// in an earlier call. One on the same line would have had no reader.
func rsyncDelete(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if cmd.Name != "rsync" {
			return nil
		}
		args := programs.RsyncSyntax.Read(cmd.Args)
		if !programs.RsyncDeletes(args) || args.Has("--help", "--list-only") {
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
		return found("rsync --delete removes whatever the destination has and the source lacks, " +
			"and this session has not seen its dry run").offer(c.dryRun(cmd))
	})
}

// dryRun offers the transfer's dry run, and nothing of the line that would take the transfer as done.
func (c *call) dryRun(rsync *shell.Command) decision.Way {
	const (
		says  = "It passes after an earlier call has shown what it would delete"
		flags = "--dry-run --itemize-changes"
	)
	doesMore := func(cmd *shell.Command) bool {
		return cmd != rsync && !cmd.Wraps && !wordlist.OneOf(cmd.Name, "cd pushd ssh")
	}
	isWrapped := func(cmd *shell.Command) bool { return cmd.Wraps }
	line := ""
	if !slices.ContainsFunc(c.Commands, doesMore) && rsync.Stdout.Kind == shell.Agent {
		program := rsync.Typed[0].At
		line, _ = shell.Apply(c.Call.Shell, []shell.Edit{program.Replace(program.Text() + " " + flags)})
	} else if !slices.ContainsFunc(c.Commands, isWrapped) {
		line = c.alone(rsync, flags)
	}
	if line == "" || !isPrintable(line) || !c.passes(line) {
		return decision.Way{Says: says + ", which the same rsync does with " + flags + ", in the same folder."}
	}
	return decision.Way{Says: says, Command: line}
}

// transferKey is the same for a run and its dry run: it leaves out the flags that only change what is printed.
func transferKey(cmd *shell.Command, args shell.Args) string {
	const ignored = "-n --dry-run -v --verbose -i --itemize-changes -h --human-readable -P --progress --partial " +
		"--stats --info --out-format -q --quiet -z --compress"
	var switches, parts []string
	for _, flag := range args.Flags {
		switch {
		case wordlist.OneOf(flag.Name, ignored):
		case flag.Value.Text == "":
			switches = append(switches, flag.Name)
		default: // the order of filters matters
			parts = append(parts, flag.Name+"="+flag.Value.Text)
		}
	}
	slices.Sort(switches)
	parts = append(parts, switches...)
	for _, operand := range args.Operands {
		switch text := operand.Text; {
		case !operand.Known():
			parts = append(parts, cmd.Dir, operand.Source)
		case programs.IsRemote(text):
			parts = append(parts, text)
		default: // a final slash changes what rsync copies
			parts = append(parts, cmd.Path(text)+text[len(strings.TrimRight(text, "/")):])
		}
	}
	return strings.Join(parts, "\x00")
}
