openapi: 3.0.3
info:
  title: Desk
  version: 1.0.0
security:
  - bearer: []
paths:
  /api/notes:
    get:
      summary: List notes
      responses:
        '200':
          description: The notes.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Note' } }
        '401': { $ref: '#/components/responses/Refusal' }
    post:
      summary: Add a note
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: { type: string }
                text: { type: string, maxLength: 200 }
      responses:
        '201': { $ref: '#/components/responses/Note' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
  /api/notes/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      summary: Read a note
      responses:
        '200': { $ref: '#/components/responses/Note' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
    patch:
      summary: Change a note
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title: { type: string }
                text: { type: string, maxLength: 200 }
      responses:
        '200': { $ref: '#/components/responses/Note' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
    delete:
      summary: Delete a note
      responses:
        '204': { description: Deleted. }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
  /api/points:
    get:
      summary: Read the balance
      responses:
        '200':
          description: The caller's points.
          content:
            application/json:
              schema:
                type: object
                required: [handle, balance, gifts]
                properties:
                  handle: { type: string }
                  balance: { type: integer, minimum: 0 }
                  gifts: { type: array, items: { $ref: '#/components/schemas/Gift' } }
        '401': { $ref: '#/components/responses/Refusal' }
  /api/points/gifts:
    post:
      summary: Give points
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string, minLength: 1 } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, amount]
              properties:
                to: { type: string }
                amount: { type: integer, minimum: 1 }
      responses:
        '201':
          description: The gift.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Gift' }
        '400': { $ref: '#/components/responses/Refusal' }
        '401': { $ref: '#/components/responses/Refusal' }
        '404': { $ref: '#/components/responses/Refusal' }
        '409': { $ref: '#/components/responses/Refusal' }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Note:
      description: The note.
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Note' }
    Refusal:
      description: Refused.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
  schemas:
    Note:
      type: object
      required: [id, owner, title, text]
      properties:
        id: { type: integer }
        owner: { type: string, description: A member's handle. }
        title: { type: string, minLength: 1, maxLength: 40 }
        text: { type: string, maxLength: 200 }
    Gift:
      type: object
      required: [id, from, to, amount]
      properties:
        id: { type: integer }
        from: { type: string, description: A member's handle. }
        to: { type: string, description: A member's handle. }
        amount: { type: integer, minimum: 1 }
