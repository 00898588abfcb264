"""The parts of `pqfarm gate`, which compares on this machine or on a farm."""
