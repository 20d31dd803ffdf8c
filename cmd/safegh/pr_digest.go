package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

func (a *app) digestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "digest " + prArgument,
		Short: "Show what stands between a pull request and its merge",
		Long: `Show, in under 8 KB, whether a pull request can merge, and the command that deals
with each thing in its way. Then come the reviews, what people have said since the
author last spoke or pushed, the checks, the open threads, findings that Copilot
left only in a folded section, and the issues that merging will close.
What could not be read is named. JSON leaves nothing out.

A comment by someone with a role in the repository is unanswered until the author
comments or pushes, or its writer approves. A reply in a thread is no answer. Those
that only a push followed are conversation.beforePush in JSON. Comments by strangers
and bots hold nothing up. The head commit's date stands for the time of the push.

Of several runs of one check, the latest counts. Copilot's folded findings come from
all its reviews, since it does not always repeat one that still holds. Its own
verdict is assessment in JSON, and a review that it could not make is FAILED.

No merge command is given if you cannot push, or if your policy rules it out.
A broker's policy is not foreseen.`,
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
		{"closingIssues", func(d digest) any { return d.Closes }},
		{"conversation", func(d digest) any { return d.Conversation }},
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
		{"unread", func(d digest) any { return d.Unread }},
		{"url", func(d digest) any { return d.URL }},
		{"verdict", func(d digest) any { return d.Verdict }},
	}...)
}

func printDigest(ctx context.Context, client *review.Client, ref review.Ref, export *exporter[*review.Digest]) error {
	d, err := client.Digest(ctx, ref)
	if err != nil {
		return err
	}
	if !export.wanted() {
		_, err := fmt.Fprint(stdout, digestText(newScreen(), d))
		return err
	}
	// The fields that were asked for may not show that a list is incomplete.
	for _, unread := range d.Unread {
		fmt.Fprintf(os.Stderr, "safegh: could not read the %s: %s\n", unread.What, printable.Line(unread.Why))
	}
	return export.print(ctx, export.object(d))
}

func digestText(s screen, d *review.Digest) string {
	shade := yellow
	if d.Verdict.CanMerge {
		shade = green
	}
	page := digestPage{
		screen: s,
		ref:    fmt.Sprint(d.Number, " -R ", printable.Command(d.Repo.String())),
		opening: []string{
			s.paint(shade, d.Verdict.Summary),
			s.paint(bold, d.String()) + " " + titled(d.Title),
			standing(d),
		},
	}
	parts := []part{nextPart(d), unreadPart(d), reviewersPart(d), conversationPart(d), beforePushPart(d, page.ref)}
	parts = append(parts, checksParts(d)...)
	parts = append(parts, threadsPart(d), suppressedPart(d), closingPart(d))
	return page.text(parts)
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
