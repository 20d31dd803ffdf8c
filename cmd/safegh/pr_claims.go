package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

func (a *app) claimsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claims " + prArgument,
		Short: "Check the commits, numbers and paths that the description cites",
		Long: `Check that each commit, issue or pull request number, and path in a pull request's
description exists. Each is verified, incorrect or unresolved. It writes nothing,
and exits with 1 if any is incorrect.

A commit is a lone hash, OWNER/REPO@HASH or a link. A number is #7, GH-7, OWNER/REPO#7
or a link. A path is a word that ends as a file does, one with a slash in backticks, or
a link. It must be at the head, or be removed by the pull request. Code blocks and HTML
comments are passed over.

What is missing is only unresolved if the lookup failed, if a build may make it or it
may belong elsewhere, or if the words before it put it in doubt, as "will add" does.
So is what a quote, a paragraph on a follow-up, Dependabot or Renovate cites.`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	export := newExporter(cmd, []field[review.Claim]{
		{"claim", func(c review.Claim) any { return c.Text }},
		{"evidence", func(c review.Claim) any { return c.Evidence }},
		{"kind", func(c review.Claim) any { return c.Kind }},
		{"verdict", func(c review.Claim) any { return c.Verdict }},
	}...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			claims, err := client.Claims(ctx, ref)
			if err != nil {
				return err
			}
			var rows [][]cell
			wrong := 0
			for _, c := range claims {
				shade := map[string]colour{review.Verified: green, review.Incorrect: red, review.Unresolved: yellow}[c.Verdict]
				rows = append(rows, []cell{{c.Verdict, shade}, {c.Text, bold}, {printable.Excerpt(c.Evidence, 160), plain}})
				if c.Verdict == review.Incorrect {
					wrong++
				}
			}
			switch {
			case export.wanted():
				err = export.print(ctx, export.objects(claims))
			case len(claims) == 0:
				a.out.say("the description cites no commit, number or path")
			default:
				stdout.Println(strings.Join(newScreen().table(rows), "\n"))
			}
			if err == nil && wrong > 0 {
				err = fmt.Errorf("%d of %s did not hold", wrong, counted(len(claims), "claim"))
			}
			return err
		})
	}
	return cmd
}
