package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
)

const timeLayout = "2006-01-02 15:04:05"

// withGrant gives cmd the arguments that describe a grant, and runs use on what they say.
func withGrant(cmd *cobra.Command, use func(policy.Grant) error) *cobra.Command {
	var g policy.Grant
	cmd.Args = usage(cobra.MaximumNArgs(1))
	cmd.Flags().BoolVar(&g.Admin, "admin", false, "Admin actions, and merges that bypass a branch's rules")
	cmd.Flags().StringSliceVar(&g.Account, "account", nil,
		"A `kind` of account write: "+strings.Join(policy.AccountKinds, ", "))
	cmd.Flags().StringSliceVar(&g.Rules, "rule", nil, "What the rule of this `name` stops")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) > 0 {
			g.Target, err = policy.ParseTarget(args[0])
		}
		for _, kind := range g.Account {
			err = errors.Join(err, policy.CheckAccountKind(kind))
		}
		for _, rule := range g.Rules {
			err = errors.Join(err, policy.CheckRule(rule, decision.Allow))
		}
		if err != nil {
			return usageError{err, cmd}
		}
		return use(g)
	}
	return cmd
}

func grantCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grant [OWNER[/REPO]]",
		Short: "Allow more writes for a while, or list the grants",
		Long: `Allow more writes for a while. A grant is confirmed at a terminal, and lasts until
it expires or is revoked. With a target, --admin and --rule apply only there.
Without arguments, list the grants in force.`,
		Example: `  safegh grant stranger/widgets --for 30m
  safegh grant acme/widgets --admin
  safegh grant --account gists`,
	}
	lasts := cmd.Flags().String("for", "2h", "How long it lasts: a `duration` such as 30m, 2h or 7d")
	return withGrant(cmd, func(g policy.Grant) error {
		if g.String() == "" {
			if cmd.Flags().Changed("for") {
				return usageError{errors.New("--for needs something to grant: a target, --admin, --account or --rule"), cmd}
			}
			return listGrants()
		}
		duration, err := parseDuration(*lasts)
		if err != nil {
			return usageError{fmt.Errorf("--for: %w", err), cmd}
		}
		if err := confirm(fmt.Sprintf("Allow %s, for %s?", g, *lasts)); err != nil {
			return err
		}
		g.Expires = time.Now().Add(duration)
		if err := policy.AddGrant(g); err != nil {
			return err
		}
		stdout.Printf("Granted until %s: %s\n", g.Expires.Format(timeLayout), g)
		return nil
	})
}

func revokeCommand() *cobra.Command {
	return withGrant(&cobra.Command{
		Use:   "revoke [OWNER[/REPO]]",
		Short: "End grants",
		Long:  "End each grant that gives what the arguments name. Without arguments, end them all.",
	}, func(like policy.Grant) error {
		ended, err := policy.Revoke(like)
		if err != nil {
			return err
		}
		for _, g := range ended {
			stdout.Println("Revoked:", g)
		}
		if len(ended) == 0 {
			stdout.Println("No such grant was in force.")
		}
		return nil
	})
}

func listGrants() error {
	grants, err := policy.Grants(time.Now())
	for _, g := range grants {
		stdout.Printf("until %s\t%s\n", g.Expires.Local().Format(timeLayout), g)
	}
	if len(grants) == 0 && err == nil {
		stdout.Println("No grant is in force.")
	}
	return err
}

// confirm asks the person at the terminal. An agent's shell has none.
func confirm(question string) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		refusal := decision.Refuse(decision.SelfGrant,
			"this loosens safegh, which the user confirms at a terminal, and there is none here",
			"The user can run it in their own terminal: "+printable.Command(append([]string{"safegh"}, os.Args[1:]...)...))
		// The refusal stands even if it cannot be recorded.
		_ = journal.Append(&journal.Entry{
			Outcome: journal.Refused,
			Action:  strings.Join(os.Args[1:], " "),
			Rule:    refusal.Rule,
			Detail:  refusal.Reason,
		})
		return refusal
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return fmt.Errorf("nothing was changed: %w", errCancelled)
	}
	return nil
}

// parseDuration reads a positive duration, which may be in days.
func parseDuration(s string) (time.Duration, error) {
	text := s
	if days, err := strconv.ParseFloat(strings.TrimSuffix(s, "d"), 64); err == nil && strings.HasSuffix(s, "d") {
		text = fmt.Sprintf("%fh", days*24)
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a duration such as 90s, 30m, 2h or 7d", s)
	}
	return duration, nil
}
