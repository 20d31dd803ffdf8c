package ghwrap_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/safegh/safegh/ghwrap"
)

// useScratchHome keeps an example away from the user's own login, policy and journal.
func useScratchHome() (remove func()) {
	home, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "GH_CONFIG_DIR"} {
		_ = os.Setenv(name, home)
	}
	_ = os.Setenv("GH_TOKEN", "example")
	return func() { _ = os.RemoveAll(home) }
}

// A gate is the transport of any HTTP client. A write that a rule refuses never leaves.
func ExampleNewGate() {
	defer useScratchHome()()
	gate := ghwrap.NewGate(ghwrap.Options{})
	client := &http.Client{Transport: gate}

	_, err := client.Post("https://api.github.com/repos/acme/widgets/issues/1/comments",
		"application/json", strings.NewReader(`{"body": "placeholder"}`))
	if refusal, ok := errors.AsType[*ghwrap.Decision](err); ok {
		fmt.Println(refusal.Rule+":", refusal.Reason)
	}
	for _, attempt := range gate.Attempts() {
		fmt.Println(attempt.Outcome, attempt.Action)
	}
	// Output:
	// bad-body: the whole body is "placeholder", a stand-in for a real text
	// refused POST /repos/acme/widgets/issues/1/comments
}

// A broker holds the token. Its clients send plain HTTP, with GitHub's host in Host.
func ExampleNewBroker() {
	defer useScratchHome()()
	broker, err := ghwrap.NewBroker(context.Background(), ghwrap.BrokerOptions{ReadOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(broker)
	defer server.Close()

	req, _ := http.NewRequest(http.MethodDelete, server.URL+"/repos/acme/widgets", nil)
	req.Host = "api.github.com"
	resp, err := server.Client().Do(req)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	fmt.Println(resp.StatusCode, strings.Contains(string(answer), "refused (read-only)"))
	// Output: 412 true
}
