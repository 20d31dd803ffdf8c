package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/gatedrun"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/remote"
)

func init() {
	register("gate", "the door of safegh-run --gate, beside HTTPS to the fake", measureGate)
	register("listen", "safegh serve --listen on loopback, beside the fake's socket", measureListen)
}

func measureGate(b *bench) error {
	if _, err := b.upload(b.GH); err != nil {
		return err
	}
	fake, err := b.GitHub.StartProxy()
	if err != nil {
		return err
	}
	// Without its socket, the door too reaches the fake over HTTPS.
	if err := os.Remove(filepath.Join(b.Home, ".config", "gh", "config.yml")); err != nil {
		return err
	}
	run, err := b.startGated("HTTPS_PROXY="+fake.URL, "SSL_CERT_FILE="+fake.CAFile)
	if err != nil {
		return err
	}
	defer run.stop()
	direct, directErr := proxyTransport(fake.URL, fake.CAFile)
	gated, gatedErr := proxyTransport(run.proxy, run.authorities)
	if err := errors.Join(directErr, gatedErr); err != nil {
		return err
	}
	if err := b.timeReads("https://api.github.com/repos/acme/widgets", direct, gated); err != nil {
		return err
	}
	return b.downloadThrough(run)
}

// A gatedRun is a `safegh-run --gate` whose command only waits, so that others can use its door.
type gatedRun struct {
	cmd                *exec.Cmd
	stdin              io.Closer
	proxy, authorities string
}

func (b *bench) startGated(env ...string) (*gatedRun, error) {
	program, err := sandbox.BuildProgram(filepath.Dir(b.safegh), "cmd/safegh-run")
	if err != nil {
		return nil, err
	}
	cmd := b.Command(program, "--gate", "--", "sh", "-c", `echo "$HTTPS_PROXY $SSL_CERT_FILE"; exec cat`)
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return nil, errors.Join(errors.New("safegh-run --gate ran no command"), cmd.Wait())
	}
	proxy, authorities, _ := strings.Cut(strings.TrimSpace(line), " ")
	return &gatedRun{cmd: cmd, stdin: stdin, proxy: proxy, authorities: authorities}, nil
}

func (r *gatedRun) stop() { _, _ = r.stdin.Close(), r.cmd.Wait() }

// peakMB adds the peak of safegh-run to that of the process which serves its door.
func (r *gatedRun) peakMB() (float64, error) {
	out, err := exec.Command("pgrep", "-P", strconv.Itoa(r.cmd.Process.Pid), "-f", gatedrun.DoorName).Output()
	door, notOne := strconv.Atoi(strings.TrimSpace(string(out)))
	if err := errors.Join(err, notOne); err != nil {
		return 0, fmt.Errorf("pgrep does not find the door's process: %w", err)
	}
	return float64(residentKB(door)+residentKB(r.cmd.Process.Pid)) / 1024, nil
}

func proxyTransport(proxy, authorities string) (http.RoundTripper, error) {
	address, addressErr := url.Parse(proxy)
	certificates, readErr := os.ReadFile(authorities)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificates)
	transport := &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}}
	return transport, errors.Join(addressErr, readErr)
}

// downloadThrough fetches the asset, which GitHub keeps on a host that the door only tunnels to.
func (b *bench) downloadThrough(run *gatedRun) error {
	var received byteCounter
	download := b.Command(b.GH, "release", "download", "v1.0.0", "--pattern", assetName(b.GH), "--output", "-")
	download.Env = append(download.Env, "HTTPS_PROXY="+run.proxy, "SSL_CERT_FILE="+run.authorities,
		"GODEBUG=x509sslcertoverrideplatform=1")
	download.Stdout, download.Stderr = &received, os.Stderr
	if err := download.Run(); err != nil {
		return fmt.Errorf("%s: %w", download, err)
	}
	if received != assetSize {
		return fmt.Errorf("%d bytes of %d were downloaded", received, assetSize)
	}
	peak, err := run.peakMB()
	if err == nil {
		b.row("a 1 GB download", "arrived", "peak: "+against("%.1f MB", peak, maxAddedMB))
	}
	return err
}

func measureListen(b *bench) error {
	broker, err := b.HandToBroker(b.safegh, false, "--listen", "127.0.0.1:0")
	if err != nil {
		return err
	}
	text, err := broker.Command(b.safegh, "serve", "client", "add", "bench").Output()
	if err != nil {
		return fmt.Errorf("safegh serve client add: %w", err)
	}
	key, err := remote.ParseKey(string(text))
	if err != nil {
		return err
	}
	link := remote.Link{Address: broker.Address, Key: key}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return link.Dial(ctx) }
	return b.timeReads(widgetsAPI, login.SocketTransport(b.GitHub.Socket()), &http.Transport{DialContext: dial})
}
