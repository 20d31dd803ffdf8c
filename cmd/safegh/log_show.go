package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/linediff"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/record"
)

// A shownEntry is an entry with what is kept of its texts.
type shownEntry struct {
	listedEntry
	Texts      []record.Text `json:"texts"`
	Impossible []string      `json:"impossible"`

	missing string // why there is no record, for a write that would have one
}

func logShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one entry with its text",
		Long: `Show an entry of the log, with the text that was written. An edit is shown as a diff, and
characters that a terminal would obey are replaced. Behind a broker the text comes from
the broker, which gives it only to the user who made the write.

--json prints the fields of "safegh log", and two more. Each item of "texts" has "field",
"after" and, for an edit, "before". "impossible" says what cannot be taken back.`,
		Example: `  $ safegh log show K7Q2M4XW5ZRB
  $ safegh log show "$(safegh log --limit 1 --jq '.[].id')"`,
		Args:              usage(cobra.ExactArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := newWholeJSON(cmd, "Print a JSON object")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		logged, err := findLogged(cmd.Context(), strings.TrimSpace(args[0]))
		if err != nil {
			return err
		}
		if asJSON.wanted() {
			return asJSON.print(cmd.Context(), showEntry(logged))
		}
		showEntry(logged).print()
		return nil
	}
	return cmd
}

// findLogged looks in this user's journal, and asks a broker for what went through it.
func findLogged(ctx context.Context, id string) (*record.Logged, error) {
	p, _ := policy.Load("") // the defaults stand in for a broken policy
	logged, err := record.Look(id, p.Keep())
	socket := connect.Socket()
	switch {
	case socket == "":
		return logged, err
	case errors.Is(err, record.ErrNoEntry):
		return connect.Logged(ctx, socket, id)
	case err != nil || logged.Entry.BrokerID == "":
		return logged, err
	}
	brokers, err := connect.Logged(ctx, socket, logged.Entry.BrokerID)
	if err != nil {
		logged.Missing = "the broker did not give its record: " + err.Error()
		return logged, nil
	}
	logged.Record, logged.Missing = brokers.Record, brokers.Missing
	return logged, nil
}

func showEntry(logged *record.Logged) shownEntry {
	shown := shownEntry{listedEntry: listEntry(logged.Entry), Texts: []record.Text{}, Impossible: []string{}}
	if logged.Record == nil {
		if outcome := logged.Entry.Outcome; outcome == journal.Sent || outcome == journal.Unknown {
			shown.missing = logged.Missing
		}
		return shown
	}
	shown.Texts = append(shown.Texts, logged.Record.Texts...)
	shown.Impossible = append(shown.Impossible, logged.Record.Impossible...)
	for _, change := range logged.Record.Changes {
		if change.Aspect == record.RemovedComment {
			shown.Texts = append(shown.Texts, record.Text{Field: "deleted comment", Before: &change.Before})
		}
	}
	return shown
}

func (e shownEntry) print() {
	s := newScreen()
	var rows [][]cell
	add := func(name string, value cell) {
		if value.text != "" {
			rows = append(rows, []cell{{name + ":", dim}, value})
		}
	}
	add("id", cell{e.ID, cyan})
	add("time", cell{text: e.Time.Local().Format(timeLayout)})
	add("outcome", outcomeCell(e.Outcome))
	add("action", cell{text: e.Action})
	add("kinds", cell{text: e.Kinds.String()})
	add("target", cell{text: e.Target})
	add("change", cell{text: e.Change})
	add("url", cell{text: e.URL})
	add("rule", cell{text: e.Rule})
	add("detail", cell{text: e.Detail})
	add("session", cell{text: e.Session})
	add("agent", cell{text: e.Agent})
	add("dir", cell{text: e.Dir})
	add("branch", cell{text: e.Branch})
	if e.Client != "" {
		add("client", cell{text: e.Client})
	} else if e.UID != nil {
		add("uid", cell{text: fmt.Sprint(*e.UID)})
	}
	add("undoes", cell{text: strings.Join(e.Undoes, ", ")})
	add("inbox", cell{text: e.Held})
	add("cannot undo", cell{text: strings.Join(e.Impossible, "; ")})
	add("text", cell{e.missing, dim})
	stdout.Println(strings.Join(s.table(rows), "\n"))
	for _, text := range e.Texts {
		stdout.Println()
		stdout.Println(s.paint(bold, printable.Line(text.Field)+":"))
		stdout.Print(textLines(s, text))
	}
}

// textLines gives each line a margin, so that no text can pass for a field or for a line of a diff.
func textLines(s screen, text record.Text) string {
	var lines strings.Builder
	if text.Before == nil || *text.Before == text.After {
		for line := range strings.Lines(printable.Text(cmp.Or(text.After, "(empty)"))) {
			lines.WriteString("  " + strings.TrimSuffix(line, "\n") + "\n")
		}
		return lines.String()
	}
	colours := map[byte]colour{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(linediff.Hunks(printable.Text(*text.Before), printable.Text(text.After))) {
		lines.WriteString(s.paint(colours[line[0]], strings.TrimSuffix(line, "\n")) + "\n")
	}
	if lines.Len() == 0 { // they differ only in line endings, or in what cannot be printed
		return textLines(s, record.Text{After: text.After})
	}
	return lines.String()
}
