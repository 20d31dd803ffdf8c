package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/remote"
)

func (a *app) clientCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "client",
		Short: "Add, list and revoke the clients of --listen",
		Long: `Each client of "safegh serve --listen" has a name, which the log shows, and a key of
its own. Run these as the broker's user. A running broker needs no restart.
To replace a key, revoke the name and add it again.

The broker keeps its own key and its clients in ~/.local/share/safegh/broker. If that
folder is lost, every client needs a new key.`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.addClientCommand(), listClientsCommand(), revokeClientCommand())
	return cmd
}

func (a *app) addClientCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "add NAME",
		Short: "Make a client, and print its key once",
		Long: `Print a new client's key, safegh1:NAME:SECRET:PIN, where PIN identifies this broker.
Only a hash of the secret is kept. A name that is added again after it was revoked
keeps its inbox and its writes.`,
		Example: "  (umask 077; safegh serve client add builder >builder.key)",
		Args:    usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			key, err := remote.Add(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(os.Stdout, key.Text()); err != nil {
				return errors.Join(err, remote.Revoke(key.Name)) // nobody has its key
			}
			a.out.say("safegh: this key is shown only once. The client gives it on stdin to: safegh connect HOST:PORT")
			return nil
		},
	}
}

func listClientsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the clients, and when each was made", Args: usage(cobra.NoArgs)}
	asJSON := newWholeJSON(cmd, "Print a JSON array")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		clients, err := remote.Clients()
		if asJSON.wanted() {
			return errors.Join(err, asJSON.print(cmd.Context(), clients))
		}
		var rows [][]cell
		for _, client := range clients {
			rows = append(rows, []cell{{client.Name, plain}, {client.Created.Local().Format(timeLayout), dim}})
		}
		for _, line := range newScreen().table(rows) {
			stdout.Println(line)
		}
		return err
	}
	return cmd
}

func revokeClientCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "Take a client's key back, and end its connections",
		Args:  usage(cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := remote.Revoke(args[0]); err != nil {
				return err
			}
			stdout.Println("The key of " + args[0] + " is revoked.")
			return nil
		},
	}
}
