"""SQL, Prisma, Protocol Buffers, GraphQL and Terraform: declarations, found by patterns and brackets."""
