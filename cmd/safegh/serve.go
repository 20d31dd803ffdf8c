package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/ghwrap"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/socket"
)

func (a *app) serveCommand() *cobra.Command {
	var opts ghwrap.BrokerOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Hold the token, and check the requests of agents that have none",
		Long: `Serve GitHub's API and git on a unix socket, through the same gate, with this
user's token, policy and journal. Run it as another user than the agent, or outside
its container. The socket's owner, group and mode decide who may connect.`,
		Example: "  safegh serve --socket /run/safegh/agent.sock --group agents --allow 'acme/*'",
		Args:    usage(cobra.NoArgs),
	}
	path := cmd.Flags().String("socket", "", "The socket's `path`, unless systemd passes one")
	group := cmd.Flags().String("group", "", "Give the socket to this `group`")
	mode := cmd.Flags().String("mode", "0660", "The socket's permissions, in `octal`")
	cmd.Flags().StringSliceVar(&opts.Allow, "allow", nil, "Allow writes to this `target`, as the policy's allow does")
	cmd.Flags().BoolVar(&opts.ReadOnly, "read-only", false, "Refuse every write")
	cmd.Flags().IntVar(&opts.WriteBudget, "write-budget", ghwrap.DefaultWriteBudget, "The `number` of writes in any hour")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		permissions, err := strconv.ParseUint(*mode, 8, 9)
		if err != nil || opts.WriteBudget < 1 {
			return usageError{errors.New("--mode takes permissions such as 0660, and --write-budget a number from 1 up"), cmd}
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, os.Interrupt)
		defer stop()
		context.AfterFunc(ctx, stop)        // a second signal ends it at once
		listener, err := socket.Activated() // before gh is started, which would inherit it
		if err != nil {
			return err
		} else if listener == nil && *path == "" {
			return usageError{errors.New("--socket is needed"), cmd}
		}
		broker, err := ghwrap.NewBroker(ctx, opts)
		if err == nil && listener == nil {
			listener, err = socket.Listen(*path, fs.FileMode(permissions), *group)
		}
		if err != nil {
			return err
		}
		defer listener.Close()
		own, _ := os.Stat(listener.Addr().String())
		if upstream, _ := os.Stat(login.Socket()); os.SameFile(own, upstream) {
			return errors.New("this user's gh is set to use that very socket, so the broker would call itself")
		}
		a.out.say("safegh: serving on " + printable.Line(listener.Addr().String()))
		return socket.Serve(ctx, listener, broker)
	}
	return cmd
}
