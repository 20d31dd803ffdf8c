package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/duration"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
)

const timeLayout = "2006-01-02 15:04:05"

// withGrants gives cmd the arguments that describe grants, and runs use on what they say:
// one grant for each target, or none if they name nothing.
func withGrants(cmd *cobra.Command, use func([]policy.Grant) error) *cobra.Command {
	var flags policy.Grant
	cmd.Args = cobra.ArbitraryArgs
	cmd.Flags().BoolVar(&flags.Admin, "admin", false, "Admin actions, and merges that bypass a branch's rules")
	cmd.Flags().StringSliceVar(&flags.Account, "account", nil,
		"A `kind` of account write: "+strings.Join(policy.AccountKinds, ", "))
	cmd.Flags().StringSliceVar(&flags.Rules, "rule", nil, "What the rule of this `name` stops")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var grants []policy.Grant
		for _, arg := range args {
			g, fault := grantOf(arg, flags)
			grants, err = append(grants, g), errors.Join(err, fault)
		}
		if len(args) == 0 && flags.String() != "" {
			grants = append(grants, flags)
		}
		for _, kind := range flags.Account {
			err = errors.Join(err, policy.CheckAccountKind(kind))
		}
		for _, rule := range flags.Rules {
			err = errors.Join(err, policy.CheckRule(rule, decision.Allow))
		}
		if err != nil {
			return usageError{err, cmd}
		}
		return use(grants)
	}
	return cmd
}

// grantOf returns the grant of what flags give, with arg as its target.
func grantOf(arg string, flags policy.Grant) (policy.Grant, error) {
	target, err := policy.ParseTarget(arg)
	if err != nil {
		return flags, err
	}
	liftsRules := flags.Admin || len(flags.Rules) > 0
	g := flags.Opening(target)
	if liftsRules && g.Narrow() {
		return g, fmt.Errorf("--admin and --rule take an owner or a repository by its name, and %q is neither", arg)
	}
	return g, nil
}

func grantCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grant [TARGET...]",
		Short: "Allow more writes, or list the grants",
		Long: `Allow more writes. A grant is confirmed at a terminal, and lasts until it expires or is
revoked. Without arguments, list the grants in force.

A target is OWNER, OWNER/REPO, @me for your own account, or OWNER/REPO#N for the
conversation of one issue or pull request. It is on github.com unless HOST/ comes first,
whatever GH_HOST says. A link to any page of a repository stands for the whole repository.
Each target gets a grant of its own.

With a target, --admin and --rule apply only there, and the target is opened to writes too.
They take neither @me nor #N. Without a target they apply everywhere, and open nothing.

The rules discarded-output, literal-id, bad-body and unseen-id apply before a write's target
is known. For them, the grant's target is compared with the checkout's origin.

--rule write-policy lifts every [[writes]] entry but the floor's. No grant overrides the floor.`,
		Example: `  safegh grant 'stranger/widgets#1' --for 30m
  safegh grant acme acme-labs --always
  safegh grant acme/widgets --admin
  safegh grant --account gists`,
	}
	lasts := cmd.Flags().String("for", "2h", "How long it lasts: a `duration` such as 30m, 2h or 7d")
	always := cmd.Flags().Bool("always", false, "Make it last until it is revoked")
	return withGrants(cmd, func(grants []policy.Grant) error {
		const needs = " needs something to grant: a target, --admin, --account or --rule"
		timed := cmd.Flags().Changed("for")
		switch {
		case timed && *always:
			return usageError{errors.New("--for and --always cannot be given together"), cmd}
		case len(grants) == 0 && timed:
			return usageError{errors.New("--for" + needs), cmd}
		case len(grants) == 0 && *always:
			return usageError{errors.New("--always" + needs), cmd}
		case len(grants) == 0:
			return listGrants()
		case *always:
			return addGrants(grants, "until revoked", func() time.Time { return policy.Never })
		}
		length, err := duration.Parse(*lasts)
		if err != nil {
			return usageError{fmt.Errorf("--for: %w", err), cmd}
		}
		return addGrants(grants, "for "+*lasts, func() time.Time { return time.Now().Add(length) })
	})
}

// addGrants stores grants once the user has confirmed them. Their time starts then.
func addGrants(grants []policy.Grant, howLong string, expiry func() time.Time) error {
	var permits []string
	for _, g := range grants {
		permits = append(permits, g.String())
	}
	p, _ := policy.Load("")                                 // a broken file is named at the next write
	for _, limit := range policy.Withstands(p, grants[0]) { // all of them lift the same rules
		fmt.Fprintln(os.Stderr, "safegh: note:", limit)
	}
	if err := confirm(fmt.Sprintf("Allow %s, %s?", strings.Join(permits, "; "), howLong)); err != nil {
		return err
	}
	for i := range grants {
		grants[i].Expires = expiry()
	}
	if err := policy.AddGrant(grants...); err != nil {
		return err
	}
	for _, g := range grants {
		stdout.Printf("Granted %s: %s\n", until(g), g)
	}
	return nil
}

func until(g policy.Grant) string {
	if g.Expires.Equal(policy.Never) {
		return "until revoked"
	}
	return "until " + g.Expires.Local().Format(timeLayout)
}

func revokeCommand() *cobra.Command {
	return withGrants(&cobra.Command{
		Use:   "revoke [TARGET...]",
		Short: "End grants",
		Long: `End each whole grant that gives any part of what the arguments name. Without arguments,
end them all, which also resets a damaged grants file. This needs no terminal.`,
	}, func(like []policy.Grant) error {
		ended, err := policy.Revoke(like...)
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
		stdout.Printf("%s\t%s\n", until(g), g)
	}
	if len(grants) == 0 && err == nil {
		stdout.Println("No grant is in force.")
	}
	return err
}

// confirm asks the person at the terminal. An agent's shell has none.
func confirm(question string) error {
	if !canAsk() {
		const reason = "this loosens safegh, which the user confirms at a terminal, and there is none here"
		return leaveToUser(reason, agentenv.Agent{})
	}
	if yes, _ := ask(question); !yes { // no answer is no
		return fmt.Errorf("nothing was changed: %w", errCancelled)
	}
	return nil
}

// leaveToUser refuses and journals a command that is only the user's to run. The entry names agent, which may be zero.
func leaveToUser(reason string, agent agentenv.Agent) error {
	refusal := decision.Refuse(decision.SelfGrant, reason,
		"The user can run it in their own terminal: "+printable.Command(append([]string{"safegh"}, os.Args[1:]...)...))
	// The refusal stands even if it cannot be recorded.
	_ = journal.Append(&journal.Entry{
		Outcome: journal.Refused, Action: strings.Join(os.Args[1:], " "), Rule: refusal.Rule, Detail: refusal.Reason,
		Origin: agent.Origin(),
	})
	return refusal
}

func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

// ask puts a question of yes or no. An empty line is no, and the end of input or any other word is no answer.
func ask(question string) (yes, answered bool) {
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	line, err := bufio.NewReader(os.Stdin).ReadString('\n')
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes":
		return true, true
	case "", "n", "no":
		return false, err == nil
	}
	return false, false
}
