package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/remote"
	"github.com/safegh/safegh/internal/textfile"
	"github.com/safegh/safegh/internal/xdg"
)

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect SOCKET | HOST:PORT | --undo",
		Short: "Send this user's gh and git through a broker",
		Long: `Point this user's gh and git at the socket or address of "safegh serve", with a dummy token.
It sets gh's http_unix_socket, and includes one file in git's configuration. Run it again
to change brokers, or after the broker gains a host.

safegh then checks only what the broker cannot see: discarded output, and a body that is
the name of a local file. If you set http_unix_socket by hand instead, this user's own
gate applies as well as the broker's.

An address takes the key that "safegh serve client add" printed, on stdin or in a file.
Plain gh then reaches the broker through a relay that runs in the background. After a
restart of the machine or container, "safegh connect" alone starts that again.
The key is kept in ~/.config/safegh/broker-key.json until --undo.`,
		Example: `  safegh connect /run/safegh/agent.sock
  safegh connect host.docker.internal:7443 <builder.key`,
		Args: usage(cobra.MaximumNArgs(1)),
	}
	undo := cmd.Flags().Bool("undo", false, "Put both back as they were")
	keyFile := cmd.Flags().String("key-file", "", "Read the key from this `file`, and not from stdin")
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
		sites, err := connectTo(cmd, argOr(args, 0, ""), *keyFile)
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

// connectTo connects to a socket or an address, or without either to the address that is kept.
func connectTo(cmd *cobra.Command, place, keyFile string) ([]login.Site, error) {
	link, notKept := remote.Saved(xdg.ConfigDir())
	address, isAddress := networkAddress(place)
	switch {
	case keyFile != "" && !isAddress:
		return nil, usageError{errors.New("--key-file goes with the broker's address, as HOST:PORT"), cmd}
	case place == "" && errors.Is(notKept, fs.ErrNotExist):
		return nil, usageError{errors.New("the broker's socket is needed, or its address"), cmd}
	case place == "" && notKept != nil:
		return nil, notKept
	case place == "":
		return connect.OverNetwork(cmd.Context(), link)
	case strings.HasPrefix(place, "safegh1:"):
		return nil, usageError{errors.New("a key goes on stdin, since other users can read arguments"), cmd}
	case !isAddress:
		return connect.Connect(cmd.Context(), place)
	}
	text, err := readKey(keyFile)
	if err != nil {
		return nil, err
	}
	key, err := remote.ParseKey(string(text))
	if err != nil {
		return nil, err
	}
	return connect.OverNetwork(cmd.Context(), remote.Link{Address: address, Key: key})
}

// networkAddress returns HOST:PORT, if place is that and not the name of a file.
func networkAddress(place string) (string, bool) {
	address := strings.TrimSuffix(strings.TrimPrefix(place, "https://"), "/")
	_, port, _ := net.SplitHostPort(address) // on failure there is no port
	_, notPort := strconv.ParseUint(port, 10, 16)
	_, notFile := os.Stat(place)
	return address, notPort == nil && notFile != nil && !strings.ContainsAny(address, "/@")
}

func readKey(path string) ([]byte, error) {
	from := os.Stdin
	if path != "" && path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	if isTerminal(from) {
		fmt.Fprint(os.Stderr, "Paste the client's key: ")
		defer fmt.Fprintln(os.Stderr)
		return term.ReadPassword(int(from.Fd()))
	}
	return textfile.Read(from)
}
