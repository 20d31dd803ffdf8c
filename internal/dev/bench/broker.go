package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/login"
)

const (
	timedReads   = 2001
	clients      = 64
	loadRequests = 10_000 // of which one in ten is a write
	maxPushMB    = 100
	widgetsAPI   = "http://api.github.com/repos/acme/widgets"
)

func init() { register("broker", "safegh serve, as one process", measureBroker) }

func measureBroker(b *bench) error {
	if _, err := b.ServeGit("acme/widgets"); err != nil {
		return err
	}
	args := []string{"--allow", "acme", "--write-budget", "100000"}
	broker, err := b.HandToBroker(b.safegh, false, args...)
	if err == nil {
		direct, brokered := login.SocketTransport(b.GitHub.Socket()), login.SocketTransport(broker.Socket)
		err = errors.Join(b.timeReads(widgetsAPI, direct, brokered), b.load(broker))
	}
	if err != nil {
		return err
	}
	broker.Kill() // so that the peak is the push's own
	if err := broker.Start(args...); err != nil {
		return err
	}
	return b.pushGigabyte(broker)
}

func request(via http.RoundTripper, method, url, body string) error {
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "token "+fakegithub.Token)
	req.Header.Set("Accept-Encoding", "gzip") // as the broker asks the fake
	resp, err := via.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, url, resp.Status, answer)
	}
	return err
}

// timeReads reads a pull request of the repository at repoURL by two routes in turn, on open connections.
func (b *bench) timeReads(repoURL string, toFake, toDoor http.RoundTripper) error {
	routes := []http.RoundTripper{toFake, toDoor}
	var times [2][]float64
	for range timedReads {
		for i, via := range routes {
			start := time.Now()
			if err := request(via, http.MethodGet, repoURL+"/pulls/7", ""); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	direct, checked := times[0][timedReads/2], times[1][timedReads/2]
	b.row("a read", fmt.Sprintf("%.2f ms direct", direct), "added: "+against("%.2f ms", checked-direct, 1))
	return nil
}

// load sends the requests twice over, so that the second peak shows whether memory is flat.
func (b *bench) load(broker *sandbox.Broker) error {
	for round := range 2 {
		b.GitHub.Reset()
		var next atomic.Int64
		var group errgroup.Group
		start := time.Now()
		for range clients {
			group.Go(func() (err error) {
				via := login.SocketTransport(broker.Socket)
				for n := next.Add(1); n <= loadRequests && err == nil; n = next.Add(1) {
					if n%10 == 0 {
						err = request(via, http.MethodPost, widgetsAPI+"/issues/2/comments",
							fmt.Sprintf(`{"body":"Note %d.%d"}`, round, n))
					} else {
						err = request(via, http.MethodGet, widgetsAPI+"/pulls/7", "")
					}
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		took, bodies := time.Since(start), map[string]bool{}
		writes := b.GitHub.Writes()
		for _, write := range writes {
			bodies[write.Body] = true
		}
		reads := len(slices.DeleteFunc(b.GitHub.Requests(), func(r fakegithub.Request) bool {
			return r.Method != http.MethodGet
		}))
		if len(writes) != loadRequests/10 || len(bodies) != len(writes) || reads+len(writes) != loadRequests {
			return fmt.Errorf("of %d requests, %d reads and %d writes arrived, %d of them distinct", loadRequests, reads,
				len(writes), len(bodies))
		}
		b.row(fmt.Sprintf("%d clients, %d requests", clients, loadRequests),
			fmt.Sprintf("%.1f s, each arrived once", took.Seconds()), fmt.Sprintf("peak so far: %.1f MB", brokersPeak(broker)))
	}
	return nil
}

func brokersPeak(broker *sandbox.Broker) float64 {
	return float64(residentKB(broker.Process.Process.Pid)) / 1024
}

func (b *bench) pushGigabyte(broker *sandbox.Broker) error {
	f, err := os.Create(filepath.Join(b.Checkout, "noise"))
	if err != nil {
		return err
	}
	if _, err := io.CopyN(f, rand.NewChaCha8([32]byte{}), assetSize); errors.Join(err, f.Close()) != nil {
		return fmt.Errorf("%s cannot be written: %w", f.Name(), err)
	}
	for _, args := range [][]string{
		{"config", "core.compression", "0"}, {"add", "noise"}, {"commit", "-qm", "Add noise"}, {"push", "-q"},
	} {
		if _, err := b.Git(args...); err != nil {
			return err
		}
	}
	b.row("a 1 GB push", "arrived", "peak: "+against("%.1f MB", brokersPeak(broker), maxPushMB))
	return nil
}
