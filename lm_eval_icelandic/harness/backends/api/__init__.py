"""The harness's API back ends. They build the payloads, and `api_client` sends them."""
