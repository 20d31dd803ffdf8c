package main

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

const (
	maxCommentLength = 2000 // characters
	maxHunkLines     = 12   // a hunk ends at the thread's line, and can be a whole new file
)

func threadFields(flags func(*review.Thread) string) []field[*review.Thread] {
	return []field[*review.Thread]{
		{"author", func(t *review.Thread) any { return t.First().Author }},
		{"comments", func(t *review.Thread) any { return append([]review.Comment{}, t.Comments...) }},
		{"diffHunk", func(t *review.Thread) any { return t.Hunk }},
		{"flags", func(t *review.Thread) any { return flags(t) }},
		{"isOutdated", func(t *review.Thread) any { return t.IsOutdated }},
		{"isResolved", func(t *review.Thread) any { return t.IsResolved }},
		{"line", func(t *review.Thread) any {
			if t.Line == 0 {
				return nil
			}
			return t.Line
		}},
		{"path", func(t *review.Thread) any { return t.Path }},
		{"url", func(t *review.Thread) any { return t.First().URL }},
	}
}

func (a *app) threadsCommand() *cobra.Command {
	var (
		selector review.Selector
		flags    func() map[*review.Thread]string // of the threads that are listed
	)
	cmd := &cobra.Command{
		Use:   "threads " + prArgument,
		Short: "List review threads, with the flags that select each",
		Long: `List a pull request's open review threads: the place, the flags that select it in
reply and resolve, and the conversation. Threads that no flags tell apart get a link.
For --unanswered, your own draft is no answer.

An author with no role in the repository is marked, and has isStranger in JSON. You
and bots are not marked. A member can be, if your token cannot see that they are one.

Text that the page hides is left out with a note: HTML comments, invisible characters,
link titles, unused definitions, long image descriptions and the like. A comment is
cut at 2,000 characters.

JSON has every text whole, and its line is null for a thread on a whole file.`,
		Example: "  safegh pr threads --unanswered\n  safegh pr threads 7 --author copilot --diff\n" +
			"  safegh pr threads --all --json path,line,isResolved",
		Args: usage(cobra.MaximumNArgs(1)),
	}
	addSelectorFlags(cmd, &selector)
	cmd.Flag("match").Usage = "Keep the threads whose first comment holds this `text`"
	cmd.Flag("path").Usage = "Keep the threads on this `file`, or in this folder"
	cmd.Flag("line").Usage = "Keep the threads on this line `number`"
	all := cmd.Flags().BoolP("all", "a", false, "Include resolved threads")
	author := cmd.Flags().StringP("author", "A", "",
		"Keep the threads that this `login` opened (or \"copilot\", or \"@me\")")
	unanswered := cmd.Flags().Bool("unanswered", false, "Keep the threads in which someone else spoke last")
	diff := cmd.Flags().Bool("diff", false, "Show the diff above each thread's line")
	export := newExporter(cmd, threadFields(func(t *review.Thread) string { return flags()[t] })...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkSelector(cmd, selector); err != nil {
			return err
		}
		return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
			load := client.Load
			if *diff || slices.Contains(export.fields, "diffHunk") {
				load = client.LoadWithHunks
			}
			pr, err := load(ctx, ref)
			if err != nil {
				return err
			}
			selector.Comment = ref.Comment
			threads := pr.List(selector, *author, *all || ref.Comment != "")
			if *unanswered {
				threads = slices.DeleteFunc(threads, func(t *review.Thread) bool { return !t.IsUnanswered() })
			}
			flags = sync.OnceValue(func() map[*review.Thread]string { return pr.FlagsOfEach(threads) })
			if export.wanted() {
				return export.print(ctx, export.objects(threads))
			}
			if len(threads) == 0 {
				a.out.say(fmt.Sprintf("no threads to list: %s has %d open and %d in all",
					pr, len(openThreads(pr)), len(pr.Threads)))
			}
			return printThreads(pr, threads)
		})
	}
	return cmd
}

func openThreads(pr *review.PullRequest) []*review.Thread {
	return pr.List(review.Selector{}, "", false)
}

func placeOf(t *review.Thread) string {
	place := t.Place()
	if t.IsOutdated {
		place += " (outdated)"
	}
	if t.IsResolved {
		place += " (resolved)"
	}
	return place
}

// printThreads indents all that reviewers wrote, so that none of it can pass for a thread's own line.
func printThreads(pr *review.PullRequest, threads []*review.Thread) error {
	s, out := newScreen(), bufio.NewWriter(stdout)
	rows := make([][]cell, len(threads))
	flags := pr.FlagsOfEach(threads)
	for i, t := range threads {
		rows[i] = []cell{{placeOf(t), bold}, {flags[t], cyan}}
	}
	for i, heading := range s.table(rows) {
		if i > 0 && s.aligned {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, heading)
		hunk := slices.Collect(strings.Lines(printable.Text(threads[i].Hunk)))
		if extra := len(hunk) - maxHunkLines; extra > 1 {
			hunk = append([]string{fmt.Sprintf("(%d earlier lines)", extra)}, hunk[extra:]...)
		}
		for _, line := range hunk {
			shade := map[byte]colour{'+': green, '-': red, '@': dim}[line[0]]
			fmt.Fprintln(out, "  |", s.paint(shade, strings.TrimSuffix(line, "\n")))
		}
		for _, c := range threads[i].Comments {
			fmt.Fprintf(out, "  %s %s\n", s.paint(yellow, c.Byline()+":"), compact(c))
			if note := leftOutNote(c); note != "" {
				fmt.Fprintln(out, " ", s.paint(dim, note))
			}
		}
	}
	return out.Flush()
}

// compact returns a comment without blank lines, indented, and cut if it is very long.
func compact(c review.Comment) string {
	var lines []string
	for line := range strings.Lines(printable.Text(c.Visible())) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, line)
		}
	}
	text := []rune(strings.Join(lines, "\n    "))
	if len(text) > maxCommentLength {
		return fmt.Sprintf("%s… (%d more characters, which --json comments has)",
			string(text[:maxCommentLength]), len(text)-maxCommentLength)
	}
	return string(text)
}
