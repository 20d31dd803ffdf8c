package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/review"
)

const (
	dryRunUsage = "Show the first write, its target and the verdict, and send none"
	prArgument  = "[<number> | <url> | <branch>]"
)

func (a *app) prCommands() *cobra.Command {
	pr := &cobra.Command{Use: "pr"}
	pr.PersistentFlags().StringP("repo", "R", "", "Select another repository using the `[HOST/]OWNER/REPO` format")
	pr.PersistentFlags().BoolVar(&a.dryRun, dryRunFlag, false, dryRunUsage)
	pr.AddCommand(
		a.threadsCommand(), a.replyCommand(), a.inlineCommand(),
		a.digestCommand(), a.failuresCommand(), a.waitCommand(), a.claimsCommand(),
		a.resolveCommand("resolve", "Resolve an open review thread", true),
		a.resolveCommand("unresolve", "Reopen a resolved review thread", false),
	)
	return pr
}

// A prJob is the work of one command on the pull request that its arguments name.
type prJob func(ctx context.Context, client *review.Client, ref review.Ref) error

// onPullRequest runs job with a client that goes through the gate, and journals a refusal of its own.
func (a *app) onPullRequest(cmd *cobra.Command, args []string, job prJob) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	repoFlag, _ := cmd.Flags().GetString("repo")
	ref, err := a.findPullRequest(args, repoFlag)
	if err != nil {
		return err
	}
	a.gate().Args = commandLine(cmd, args)
	site := login.Site(ref.Repo.Host)
	client, err := a.gate().Client(ctx, site)
	if err != nil {
		return err
	}
	reviews := review.New(review.Options{Site: site, HTTP: client, Guard: a.gate()})
	reviews.Progress = a.out.progress
	err = job(ctx, reviews, ref)
	a.out.progress("")
	if refusal, ok := errors.AsType[*decision.Decision](err); ok {
		return a.gate().Refuse("pr "+cmd.Name(), ref.String(), refusal)
	}
	return err
}

// commandLine spells out how cmd was called, whatever alias or order of flags was typed.
func commandLine(cmd *cobra.Command, args []string) []string {
	line := append([]string{"pr", cmd.Name()}, args...)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != dryRunFlag {
			line = append(line, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return line
}

// threadsOf is a pull request whose threads have been read.
type threadsOf struct {
	client *review.Client
	pr     *review.PullRequest
	linked string // the comment that a URL pointed at, if it did
}

// onThreads is onPullRequest for a job on the threads.
func (a *app) onThreads(cmd *cobra.Command, args []string, job func(context.Context, threadsOf) error) error {
	return a.onPullRequest(cmd, args, func(ctx context.Context, client *review.Client, ref review.Ref) error {
		pr, err := client.Load(ctx, ref)
		if err != nil {
			return err
		}
		return job(ctx, threadsOf{client: client, pr: pr, linked: ref.Comment})
	})
}

func (a *app) findPullRequest(args []string, repoFlag string) (ref review.Ref, err error) {
	if len(args) == 0 {
		selector, err := a.currentPullRequest()
		if err != nil {
			return ref, fmt.Errorf("no pull request is named, and the current branch cannot stand in: %w", err)
		}
		args = []string{selector}
	}
	if ref, err = review.ParseRef(args[0]); err != nil || ref.Repo.Owner != "" {
		return ref, err
	}
	ref.Repo, err = login.BaseRepo(cmp.Or(repoFlag, os.Getenv("GH_REPO")), a.gate().Checkout)
	return ref, err
}

func (a *app) currentPullRequest() (string, error) {
	c, err := a.gate().Checkout()
	if err != nil {
		return "", err
	}
	return c.PullRequest()
}

func addSelectorFlags(cmd *cobra.Command, s *review.Selector) {
	cmd.Flags().StringVarP(&s.Match, "match", "m", "", "Pick the thread whose first comment holds this `text`")
	cmd.Flags().StringVar(&s.Path, "path", "", "Pick a thread on this `file`")
	cmd.Flags().IntVar(&s.Line, "line", 0, "Pick a thread on this line `number`")
}

// checkSelector rejects a flag that is given and empty, as by an unset variable: it would pick any thread.
func checkSelector(cmd *cobra.Command, s review.Selector) error {
	for name, empty := range map[string]bool{"match": s.Match == "", "path": s.Path == "", "line": s.Line < 1} {
		if empty && cmd.Flags().Changed(name) {
			return usageError{fmt.Errorf("--%s is empty, or names nothing", name), cmd}
		}
	}
	return nil
}
