package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/printable"
)

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect SOCKET | --undo",
		Short: "Send this user's gh and git through a broker",
		Long:  `Point this user's gh and git at the socket of "safegh serve", with a dummy token.`,
		Args:  usage(cobra.MaximumNArgs(1)),
	}
	undo := cmd.Flags().Bool("undo", false, "Put both back as they were")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *undo {
			did, err := connect.Undo(cmd.Context())
			switch {
			case err != nil:
				return err
			case did:
				stdout.Println("gh and git no longer go through the broker.")
			default:
				stdout.Println("This user is not connected to a broker.")
			}
			return nil
		}
		if len(args) == 0 {
			return usageError{errors.New("the broker's socket is needed"), cmd}
		}
		sites, err := connect.Connect(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		obstacles := connect.Obstacles(cmd.Context(), sites)
		who := "gh and git now reach "
		if len(obstacles) > 0 {
			who = "gh now reaches "
		}
		for _, site := range sites {
			stdout.Println(printable.Line(who + string(site) + " through the broker."))
		}
		for _, obstacle := range obstacles {
			stdout.Printf("git does not yet: %s\n  %s\n", printable.Line(obstacle.Problem), printable.Line(obstacle.Fix))
		}
		stdout.Println("This shows whether there is a way around it: safegh doctor")
		return nil
	}
	return cmd
}
