package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

// What the lists of a digest may take together. With its headings it stays under 8 KB.
const (
	digestBytes = 6000
	digestRows  = 45
)

func (a *app) digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest " + prArgument,
		Short: "Show what stands between a pull request and its merge",
		Long: `Show, in under 8 KB, what stands between a pull request and its merge: conflicts,
each reviewer's verdict, failing and pending checks, open threads, and findings
that Copilot left only in a folded section of its review. JSON leaves nothing out.`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	export := newDigestExporter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			return printDigest(ctx, client, ref, export)
		})
	}
	return cmd
}

func newDigestExporter(cmd *cobra.Command) *exporter[*review.Digest] {
	type digest = *review.Digest
	return newExporter(cmd, []field[digest]{
		{"baseRefName", func(d digest) any { return d.BaseRefName }},
		{"checks", func(d digest) any { return d.Checks }},
		{"headRefOid", func(d digest) any { return d.HeadRefOid }},
		{"isDraft", func(d digest) any { return d.IsDraft }},
		{"mergeable", func(d digest) any { return d.Mergeable }},
		{"mergeStateStatus", func(d digest) any { return d.MergeStateStatus }},
		{"number", func(d digest) any { return d.Number }},
		{"reviewDecision", func(d digest) any { return d.ReviewDecision }},
		{"reviewers", func(d digest) any { return d.Reviewers }},
		{"state", func(d digest) any { return d.State }},
		{"suppressed", func(d digest) any { return d.Suppressed }},
		{"threads", func(d digest) any {
			threads := exporter[*review.Thread]{
				known:  threadFields(d.Flags),
				fields: []string{"author", "comments", "flags", "isOutdated", "isResolved", "line", "path", "url"},
			}
			return threads.objects(openThreads(d.PullRequest))
		}},
		{"title", func(d digest) any { return d.Title }},
		{"url", func(d digest) any { return d.URL }},
	}...)
}

// A part is one list of a digest.
type part struct {
	heading string
	total   int
	rows    [][]cell // at most digestRows of them
	rest    string   // the arguments of `safegh pr` that show it whole
}

func (p *part) add(row func() []cell) {
	p.total++
	if len(p.rows) < digestRows {
		p.rows = append(p.rows, row())
	}
}

func printDigest(ctx context.Context, client *review.Client, ref review.Ref, export *exporter[*review.Digest]) error {
	d, err := client.Digest(ctx, ref)
	if err != nil {
		return err
	} else if export.wanted() {
		return export.print(ctx, export.object(d))
	}
	s := newScreen()
	stdout.Println(s.paint(bold, d.String()), printable.Excerpt(d.Title, 80))
	stdout.Println(standing(d))

	parts := []part{reviewersPart(d), checksPart(d), threadsPart(d), suppressedPart(d)}
	lines := make([][]string, len(parts))
	for i, p := range parts {
		lines[i] = s.table(p.rows)
	}
	shown := shareRoom(lines)
	for i, p := range parts {
		if p.heading != "" {
			stdout.Println(s.paint(bold, p.heading))
		}
		for _, line := range lines[i][:shown[i]] {
			stdout.Println(" ", line)
		}
		if left := p.total - shown[i]; left > 0 {
			rest := fmt.Sprintf(p.rest, fmt.Sprint(d.Number, " -R ", d.Repo))
			stdout.Printf("  and %d more left out, which this shows: safegh pr %s\n", left, rest)
		}
	}
	return nil
}

// shareRoom returns how many lines of each list fit. The lists take a line each in turn,
// so that none crowds another out.
func shareRoom(lists [][]string) []int {
	const margin = len("  \n")
	shown := make([]int, len(lists))
	bytes, rows := 0, 0
	for turn := range digestRows {
		for i, lines := range lists {
			isNext := shown[i] == turn && turn < len(lines)
			if isNext && rows < digestRows && bytes+len(lines[turn]) < digestBytes {
				shown[i]++
				rows++
				bytes += len(lines[turn]) + margin
			}
		}
	}
	return shown
}

func spoken(enum string) string {
	return printable.Line(strings.ToLower(strings.ReplaceAll(enum, "_", " ")))
}

func standing(d *review.Digest) string {
	base := printable.Excerpt(d.BaseRefName, 60)
	facts := []string{fmt.Sprintf("%s at %.8s", spoken(d.State), d.HeadRefOid)}
	if d.State != "OPEN" {
		return facts[0]
	}
	if d.Lags() {
		facts = append(facts, fmt.Sprintf("GitHub has not yet caught up with the push of %.8s", d.BranchTip()))
	}
	if d.IsDraft {
		facts = append(facts, "a draft")
	}
	switch {
	case d.Mergeable == "CONFLICTING" || d.MergeStateStatus == "DIRTY":
		facts = append(facts, "conflicts with "+base)
	case d.Mergeable == "MERGEABLE":
		facts = append(facts, "merges cleanly into "+base)
	default:
		facts = append(facts, "GitHub has not yet worked out whether it merges into "+base)
	}
	switch d.MergeStateStatus {
	case "BEHIND":
		facts = append(facts, "behind it")
	case "BLOCKED":
		facts = append(facts, "blocked by that branch's rules")
	}
	return strings.Join(facts, "; ")
}

func reviewersPart(d *review.Digest) part {
	p := part{
		heading: "reviews: " + cmp.Or(spoken(d.ReviewDecision), counted(len(d.Reviewers), "reviewer")),
		rest:    "digest %s --json reviewers",
	}
	for _, r := range d.Reviewers {
		var notes []string
		if r.CoversHead {
			notes = append(notes, "on the current head")
		} else if r.Verdict != "" && r.Commit != d.HeadRefOid {
			notes = append(notes, strings.TrimSpace(fmt.Sprintf("stale: on the earlier commit %.8s", r.Commit)))
		}
		if r.Requested && r.Verdict != "" {
			notes = append(notes, "requested again")
		}
		// These may give their reason nowhere else.
		if r.Verdict == "CHANGES_REQUESTED" || r.Verdict == "FAILED" {
			if reason := r.Gist(200); reason != "" {
				notes = append(notes, "says: "+reason)
			}
		}
		shade := cmp.Or(map[string]colour{"APPROVED": green, "CHANGES_REQUESTED": red}[r.Verdict], yellow)
		p.add(func() []cell {
			return []cell{{r.Login, plain}, {cmp.Or(spoken(r.Verdict), "requested"), shade}, {strings.Join(notes, ", "), plain}}
		})
	}
	return p
}

func checksPart(d *review.Digest) part {
	p := part{heading: "checks: none", rest: "checks %s"}
	list := func(state string, shade colour) {
		for _, c := range d.Checks {
			if c.State != state {
				continue
			}
			link := ""
			if state == review.Failed && len(c.URL) < 200 {
				link = c.URL
			}
			p.add(func() []cell { return []cell{{state, shade}, {printable.Excerpt(c.Name, 80), plain}, {link, dim}} })
		}
	}
	list(review.Failed, red)
	failed := p.total
	list(review.Pending, yellow)
	if len(d.Checks) > 0 {
		p.heading = fmt.Sprintf("checks: %d failing, %d pending, %d passed", failed, p.total-failed, len(d.Checks)-p.total)
	}
	return p
}

func threadsPart(d *review.Digest) part {
	p := part{rest: "threads %s"}
	for _, t := range openThreads(d.PullRequest) {
		p.add(func() []cell {
			return []cell{{printable.Excerpt(placeOf(t), 120), plain}, {t.First().Author, yellow}, {t.Gist(100), plain}}
		})
	}
	p.heading = fmt.Sprintf("threads: %d open, %d resolved", p.total, len(d.Threads)-p.total)
	return p
}

func suppressedPart(d *review.Digest) part {
	p := part{rest: "digest %s --json suppressed"}
	for _, f := range d.Suppressed {
		place := printable.Excerpt(f.Place(), 120)
		if !f.CoversHead {
			place += " (earlier commit)"
		}
		p.add(func() []cell { return []cell{{place, plain}, {printable.Excerpt(f.Body, 300), plain}} })
		p.heading = "suppressed by Copilot, in no thread: " + counted(p.total, "finding")
	}
	return p
}
