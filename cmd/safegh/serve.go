package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/ghwrap"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/socket"
)

type serveOptions struct {
	ghwrap.BrokerOptions
	path, group, address string
	mode                 fs.FileMode
}

func (a *app) serveCommand() *cobra.Command {
	var opts serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Hold the token, and check the requests of agents that have none",
		Long: `Serve GitHub's API and git on a unix socket, a network address or both, through the
same gate, with this user's token, policy and log. Run it as another user than the
agent, or outside its container. The socket's owner, group and mode decide who may
connect. The address speaks TLS, and takes only the keys of "safegh serve client add".

The token goes only to the API and git of this user's hosts, and no redirect is followed.
Downloads go without it. No grant opens a request that would mint a credential. A
repository that a client creates can be written for a minute, so that gh can set it up.

Off github.com, a target of --allow starts with its host: ghes.example.com/acme. The
write budget is for all clients together. A new login needs a restart, and a token that
gh renews by itself does not. At SIGTERM, requests in flight get 60 seconds to finish.
Past that the exit code is 1, and a second signal ends the broker at once.

The address is also an HTTPS proxy to GitHub's hosts and no others, for a client that
has no safegh. With the parts of its key, safegh1:NAME:SECRET:PIN, curl's --config is:

  proxy = "https://NAME:SECRET@HOST:PORT"
  proxy-pinnedpubkey = "sha256//PIN"
  proxy-insecure
  proxytunnel

The pin stands in for the proxy's certificate. The authority to trust for GitHub's
hosts (--cacert) is then at http://safegh.invalid/authority.pem.`,
		Example: `  safegh serve --socket /run/safegh/agent.sock --group agents --allow 'acme/*'
  safegh serve --listen 127.0.0.1:7443 --allow 'acme/*'`,
		Args: usage(cobra.NoArgs),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.path, "socket", "", "The socket's `path`, unless systemd passes one")
	flags.StringVar(&opts.address, "listen", "", "Listen for named clients on this `address`, as [HOST]:PORT")
	flags.StringVar(&opts.group, "group", "", "Give the socket to this `group`")
	mode := flags.String("mode", "0660", "The socket's permissions, in `octal`")
	flags.StringSliceVar(&opts.Allow, "allow", nil, "Allow writes to this `target`, as the policy's allow does")
	flags.BoolVar(&opts.ReadOnly, "read-only", false, "Refuse every write")
	flags.IntVar(&opts.WriteBudget, "write-budget", ghwrap.DefaultWriteBudget, "The `number` of writes in any hour")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		permissions, err := strconv.ParseUint(*mode, 8, 9)
		if err != nil || opts.WriteBudget < 1 {
			return usageError{errors.New("--mode takes permissions such as 0660, and --write-budget a number from 1 up"), cmd}
		}
		if _, _, err := net.SplitHostPort(opts.address); err != nil && flags.Changed("listen") {
			return usageError{errors.New("--listen takes an address with a port, such as 127.0.0.1:7443"), cmd}
		}
		opts.mode = fs.FileMode(permissions)
		return a.serve(cmd, opts)
	}
	cmd.AddCommand(a.clientCommand())
	return cmd
}

func (a *app) serve(cmd *cobra.Command, opts serveOptions) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop)     // a second signal ends it at once
	local, err := socket.Activated() // before gh is started, which would inherit it
	if err != nil {
		return err
	}
	if local == nil && opts.path == "" && opts.address == "" {
		return usageError{errors.New("--socket is needed, or --listen"), cmd}
	}
	broker, err := ghwrap.NewBroker(ctx, opts.BrokerOptions)
	if err == nil && local == nil && opts.path != "" {
		local, err = socket.Listen(opts.path, opts.mode, opts.group)
	}
	if err != nil {
		return err
	}
	var listeners []net.Listener
	if local != nil {
		defer local.Close()
		own, _ := os.Stat(local.Addr().String())
		if upstream, _ := os.Stat(login.Socket()); os.SameFile(own, upstream) {
			return errors.New("this user's gh is set to use that very socket, so the broker would call itself")
		}
		listeners = append(listeners, local)
	}
	if opts.address != "" {
		network, err := remote.Listen(ctx, opts.address, broker.(remote.Hosts))
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		defer network.Close()
		listeners = append(listeners, network)
	}
	var places []string
	for _, listener := range listeners {
		places = append(places, listener.Addr().String())
	}
	a.out.say("safegh: serving on " + printable.Line(strings.Join(places, " and ")))
	return socket.Serve(ctx, broker, listeners...)
}
