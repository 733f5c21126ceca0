#!/usr/bin/env bash
# Runs its arguments as a command.
exec "$@"
