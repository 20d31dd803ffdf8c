// Command api prints the API that the public packages promise, as Go declarations.
// `make record-api` keeps its output at a release, and the tests here compare each later
// state of the module with that. They also use the packages from another module, and
// check which way imports point.
//
//	go run ./internal/dev/api MODULE-FOLDER
package main

import (
	"fmt"
	"log"
	"os"
)

const module = "github.com/safegh/safegh"

// public lists the packages that other modules may import.
var public = []string{"ghwrap", "graphql", "hook", "owners", "review"}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: api MODULE-FOLDER")
	}
	source, err := describe(os.Args[1], public)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(source)
}
