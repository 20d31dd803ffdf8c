package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/repo"
)

type logOptions struct {
	session, since, repo string
	outcomes, kinds      []string
	limit                int
	summary              bool
}

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List recent writes, refusals and unknown outcomes",
		Long:  logHelp,
		Example: `  $ safegh log --summary --since 8h
  $ safegh log --outcome sent --kind edit,label -R acme/widgets
  $ safegh log --session "$CLAUDE_CODE_SESSION_ID" --jq '.[].url'`,
		Args: usage(cobra.NoArgs),
	}
	var opts logOptions
	flags := cmd.Flags()
	flags.IntVarP(&opts.limit, "limit", "L", 50, "Maximum number of entries")
	flags.StringVar(&opts.session, "session", "", "Only the entries of the agent session with this full `ID`")
	flags.StringVar(&opts.since, "since", "", "Only the entries since this `time`: 8h, 2d or a local date and time")
	flags.StringSliceVar(&opts.outcomes, "outcome", nil, "Only the entries with one of these `outcomes`")
	flags.StringSliceVar(&opts.kinds, "kind", nil, "Only the writes of one of these `kinds`")
	flags.StringVarP(&opts.repo, "repo", "R", "", "Only the entries on this `[HOST/]OWNER/REPO`, or owner")
	flags.BoolVar(&opts.summary, "summary", false, "Show each session, what it wrote where, and what waits")
	var outcomes []string
	for _, outcome := range journal.Outcomes() {
		outcomes = append(outcomes, string(outcome))
	}
	for flag, values := range map[string][]string{"outcome": outcomes, "kind": kinds.All.Names()} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	asJSON := newWholeJSON(cmd, "Print a JSON array")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		filter, err := opts.filter(cmd)
		if err != nil {
			return usageError{err, cmd}
		}
		entries, err := journal.Find(filter)
		switch {
		case err != nil:
			return err
		case opts.summary && asJSON.wanted():
			return asJSON.print(cmd.Context(), summarize(cmd.Context(), entries, filter))
		case opts.summary:
			summarize(cmd.Context(), entries, filter).print()
			return nil
		case asJSON.wanted():
			return asJSON.print(cmd.Context(), listAll(entries))
		case len(entries) == 0 && isTerminal(os.Stdout):
			fmt.Fprintln(os.Stderr, "The log has no entries to show.")
		}
		return printEntries(entries)
	}
	cmd.AddCommand(logShowCommand())
	return cmd
}

func (o logOptions) filter(cmd *cobra.Command) (filter journal.Filter, err error) {
	if o.limit < 1 {
		return filter, errors.New("--limit must be at least 1")
	}
	// An unset variable must not widen the list to everybody's entries.
	for _, name := range []string{"session", "since", "repo", "outcome", "kind"} {
		flag := cmd.Flag(name)
		if value := flag.Value.String(); flag.Changed && (value == "" || value == "[]") {
			return filter, fmt.Errorf("--%s is empty", name)
		}
	}
	filter.Session = o.session
	if !o.summary || cmd.Flag("limit").Changed {
		filter.Limit = o.limit
	}
	if o.since != "" {
		if filter.Since, err = journal.ParseSince(o.since, time.Now()); err != nil {
			return filter, err
		}
	}
	if o.repo != "" {
		if filter.Repo, err = repo.ParsePattern(o.repo, ""); err != nil {
			return filter, err
		}
	}
	for _, name := range o.outcomes {
		outcome, err := journal.ParseOutcome(name)
		if err != nil {
			return filter, err
		}
		filter.Outcomes = append(filter.Outcomes, outcome)
	}
	for _, name := range o.kinds {
		kind, err := kinds.Parse(name)
		if err != nil {
			return filter, err
		}
		filter.Kinds |= kind
	}
	return filter, nil
}

// A listedEntry is an entry as --json prints it. It has the fields that a stored one leaves out when empty.
type listedEntry struct {
	journal.Entry
	Kinds    kinds.Set `json:"kinds"`
	Session  string    `json:"session"`
	Agent    string    `json:"agent"`
	Dir      string    `json:"dir"`
	Branch   string    `json:"branch"`
	Change   string    `json:"change"`
	Undoes   []string  `json:"undoes"`
	Step     string    `json:"step"`
	Held     string    `json:"held"`
	BrokerID string    `json:"brokerId"`
}

func listEntry(e journal.Entry) listedEntry {
	return listedEntry{
		Entry: e, Kinds: e.Kinds, Session: e.Session, Agent: e.Agent, Dir: e.Dir, Branch: e.Branch,
		Change: e.Change, Undoes: e.Undoes.List(), Step: e.Step, Held: e.Held, BrokerID: e.BrokerID,
	}
}

func listAll(entries []journal.Entry) []listedEntry {
	listed := make([]listedEntry, len(entries))
	for i, e := range entries {
		listed[i] = listEntry(e)
	}
	return listed
}

func outcomeCell(outcome journal.Outcome) cell {
	switch outcome {
	case journal.Sent:
		return cell{string(outcome), green}
	case journal.Refused, journal.Failed:
		return cell{string(outcome), red}
	case journal.Unknown, journal.Warned:
		return cell{string(outcome), yellow}
	default:
		return cell{string(outcome), plain}
	}
}

// printEntries adds the ID and the change only at a terminal, since scripts count the columns.
func printEntries(entries []journal.Entry) error {
	s := newScreen()
	hasChanges := slices.ContainsFunc(entries, func(e journal.Entry) bool { return e.Change != "" })
	rows := make([][]cell, len(entries))
	for i, e := range entries {
		if s.aligned {
			rows[i] = []cell{{e.ID, cyan}}
		}
		rows[i] = append(rows[i], cell{e.Time.Local().Format(timeLayout), dim}, outcomeCell(e.Outcome))
		texts := []string{e.Action, e.Target, e.Rule}
		if s.aligned && hasChanges {
			texts = append(texts, e.Change)
		}
		for _, text := range append(texts, cmp.Or(e.URL, e.Detail)) {
			rows[i] = append(rows[i], cell{cmp.Or(text, "-"), plain})
		}
		if e.UID != nil {
			rows[i] = append(rows[i], cell{journal.Sender(e.UID, e.Client), dim})
		}
	}
	for _, line := range s.table(rows) {
		if _, err := fmt.Fprintln(stdout, line); err != nil {
			return err
		}
	}
	return nil
}
