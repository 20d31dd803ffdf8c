package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/handoff"
	"github.com/safegh/safegh/internal/printable"
)

func (a *app) handoffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "handoff [PATH...]",
		Short: "List the Resume blocks that sessions have left",
		Long: `Find the Resume blocks in Markdown files, list each one's next action and open
issues, and name the fields that are missing or empty. Folders are searched, and the
default is the current one. The exit code is 1 only if a path cannot be read.

The heading may have any level, and a date or a suffix after punctuation: "Resume: auth"
counts, and "Resume uploads" does not. Fields may be list items, labelled lines,
sub-headings or a table, and "Next steps" counts as the next action. Code fences and
HTML comments are skipped, as are .git, node_modules, vendor and links to folders.
A file is UTF-8, or UTF-16 with a byte order mark, of at most 4 MB.

` + handoff.Form,
		Example: `  safegh handoff
  safegh handoff STATUS.md --json nextAction --jq '.[-1].nextAction'`,
	}
	fields := []field[handoff.Block]{
		{"path", func(b handoff.Block) any { return b.Path }},
		{"line", func(b handoff.Block) any { return b.Line }},
		{"heading", func(b handoff.Block) any { return b.Heading }},
		{"missing", func(b handoff.Block) any { return missingFields(b) }},
	}
	for f, name := range map[handoff.Field]string{
		handoff.Task: "task", handoff.Outputs: "outputs", handoff.Completed: "completed",
		handoff.Decisions: "decisions", handoff.OpenIssues: "openIssues", handoff.NextAction: "nextAction",
	} {
		fields = append(fields, field[handoff.Block]{name, func(b handoff.Block) any { return b.Values[f] }})
	}
	export := newExporter(cmd, fields...)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if len(paths) == 0 {
			paths = []string{"."}
		}
		blocks, problems := handoff.Find(paths)
		switch {
		case export.wanted():
			err = export.print(cmd.Context(), export.objects(blocks))
		case len(blocks)+len(problems) == 0:
			a.out.say("no Resume block was found")
		default:
			printBlocks(blocks)
		}
		for _, problem := range problems {
			a.out.say("safegh: " + printable.Line(problem.Error()))
		}
		if err == nil && problems != nil {
			err = fmt.Errorf("%s could not be read", counted(len(problems), "path"))
		}
		return err
	}
	return cmd
}

func missingFields(b handoff.Block) []string {
	names := []string{}
	for _, f := range b.Missing() {
		names = append(names, f.String())
	}
	return names
}

func printBlocks(blocks []handoff.Block) {
	s := newScreen()
	for i, b := range blocks {
		if i > 0 {
			stdout.Println()
		}
		place := fmt.Sprintf("%s:%d", printable.Line(b.Path), b.Line)
		stdout.Printf("%s  %s\n", s.paint(bold, place), printable.Line(b.Heading))
		for _, f := range []handoff.Field{handoff.NextAction, handoff.OpenIssues} {
			if value := printable.Text(b.Values[f]); strings.Contains(value, "\n") {
				stdout.Printf("  %s:\n    %s\n", f, strings.ReplaceAll(value, "\n", "\n    "))
			} else if value != "" {
				stdout.Printf("  %s: %s\n", f, value)
			}
		}
		if missing := missingFields(b); len(missing) > 0 {
			stdout.Println("  " + s.paint(yellow, "Missing: "+strings.Join(missing, ", ")))
		}
	}
}
