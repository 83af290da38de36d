AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Tribunal, an MCP server that verifies claims against evidence and reviews concepts.

Parameters:
  Model:
    Type: String
    Default: ""
    Description: >-
      The model for every stage, as provider/model; more after commas are fallbacks. Leave it empty
      to choose by the keys that you put in the stack's secret, or Amazon Bedrock while it has none.
  ModelSearch:
    Type: String
    Default: ""
    Description: The model that plans searches, as provider/model. Empty uses Model.
  ModelJudge:
    Type: String
    Default: ""
    Description: The model that judges claims, as provider/model. Empty uses Model.
  ModelX:
    Type: String
    Default: ""
    Description: The model for a review's opportunity seat, as provider/model. Empty uses Model.
  ModelZ:
    Type: String
    Default: ""
    Description: The model for a review's ethics seat, as provider/model. Empty uses Model.
  ModelCs:
    Type: String
    Default: ""
    Description: The model for a review's security seat, as provider/model. Empty uses Model.
  Sources:
    Type: String
    Default: ""
    Description: >-
      The only search services to use, such as tavily,wikipedia, or none. Leave it empty for those
      that need no key, and those whose key you put in the stack's secret.
  Anonymous:
    Type: String
    Default: byok
    AllowedValues: [none, byok, hosted]
    Description: >-
      What a caller without an access key may run. none: nothing. byok: only on a model key of their
      own. hosted: on your models and at your cost, for anyone who finds the URL.
  RateLimit:
    Type: Number
    Default: 20
    MinValue: 0
    Description: The most runs that one caller may start in a minute.
  DailyRuns:
    Type: Number
    Default: 500
    MinValue: 0
    Description: >-
      The most runs a day, over all callers, on your models and search keys. A draft
      counts once for each call to its judge, or for each sentence that is searched for.
  MaxCost:
    Type: String
    Default: "2"
    AllowedPattern: '[0-9]*\.?[0-9]+'
    Description: The most that one run may spend on your models, in US dollars.
  DailyByokRuns:
    Type: Number
    Default: 2000
    MinValue: 0
    Description: The most runs a day by anonymous callers who bring their own model key.
  MaxWaits:
    Type: Number
    Default: 4
    MinValue: 0
    Description: >-
      How many calls may wait for a result at once; others are told to collect it later. Each holds
      one Lambda instance. 4 suits a new account's quota of 10; with more, use a fifth of the quota.
  Coordination:
    Type: String
    Default: "off"
    AllowedValues: ["off", "on"]
    Description: Whether agents may leave handoff notes for each other with the coordination tools.
  DisabledTools:
    Type: String
    Default: ""
    Description: Tools that stay listed but answer with a maintenance error, separated by commas.
  Tools:
    Type: String
    Default: ""
    Description: The only groups of tools to list, separated by commas, out of verify, review, history, templates and coordination.
  OAuthIssuer:
    Type: String
    Default: ""
    Description: >-
      The URL of an OAuth issuer whose tokens may sign callers in, as claude.ai and ChatGPT
      connectors need. Leave it empty to use access keys only.
  OAuthAudience:
    Type: String
    Default: ""
    Description: The audience that a token must name. Empty means this server's own MCP URL.
  OAuthScope:
    Type: String
    Default: ""
    Description: A scope that lets a token in. With an issuer, set this or OAuthSubjects.
  OAuthSubjects:
    Type: String
    Default: ""
    Description: The subjects (user ids) whose tokens are let in, separated by commas.
  PublicUrl:
    Type: String
    Default: ""
    Description: >-
      The address that callers use, if you put your own domain in front, such as
      https://tribunal.example.com. Empty means the function URL.
  AllowedHosts:
    Type: String
    Default: ""
    Description: Further host names that the server answers to, separated by commas.
  AllowedOrigins:
    Type: String
    Default: ""
    Description: Web origins whose pages may call the server from a browser, separated by commas.
  InvokeMode:
    Type: String
    Default: RESPONSE_STREAM
    AllowedValues: [RESPONSE_STREAM, BUFFERED]
    Description: >-
      RESPONSE_STREAM shows callers a run's progress. Choose BUFFERED in a region where Lambda
      cannot stream.
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: >-
      The functions' processor. arm64 costs less. infra/deploy builds for it. Every plain `sam build`
      must be given the same value, with --parameter-overrides Architecture=arm64.
  StageTimeoutSeconds:
    Type: Number
    Default: 300
    MinValue: 3
    MaxValue: 900
    Description: How long one stage, such as one seat, may take before it counts as failed.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1827, 3653]
    Description: How many days logs are kept. They hold no caller's text and no key.
  ExtraSettings:
    Type: String
    Default: ""
    Description: >-
      Any other settings, as NAME=VALUE separated by spaces, such as
      TRIBUNAL_CONTACT=you@example.com. Never a key: those go in the stack's secrets.
  SmokeSchedule:
    Type: String
    Default: rate(6 hours)
    AllowedPattern: (rate|cron)\(.+\)
    Description: When the smoke check runs, as an EventBridge Scheduler expression.
  SmokeState:
    Type: String
    Default: ENABLED
    AllowedValues: [ENABLED, DISABLED]
    Description: DISABLED stops the schedule, and the alarm for a check that is not running.
  SmokeInference:
    Type: String
    Default: all
    AllowedValues: [all, claim, none]
    Description: >-
      What each scheduled check spends on your models. all: a claim and a review, in four calls.
      claim: one call. none: nothing, and then a dead provider goes unnoticed.
  SmokeSilenceHours:
    Type: Number
    Default: 13
    MinValue: 1
    MaxValue: 168
    Description: >-
      The hours without a completed smoke check that raise an alarm. Make it more than twice the
      schedule's interval.
  SmokeUrl:
    Type: String
    Default: ""
    Description: The address that the smoke check calls. Empty means PublicUrl or the function URL.
  IncompleteAlarmPercent:
    Type: Number
    Default: 20
    MinValue: 1
    MaxValue: 100
    Description: The share of an hour's runs on your models that, if incomplete, raises an alarm.
  AlarmEmail:
    Type: String
    Default: ""
    Description: An address for alarms. AWS first sends it a link to confirm.
  IngressConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: >-
      The most instances that may answer the public URL at once, which caps what strangers can cost.
      Make it about twice MaxWaits. 0 sets no cap. AWS keeps 100 of the account's quota unreserved.
  RequestsAlarmPerHour:
    Type: Number
    Default: 20000
    MinValue: 1
    Description: The requests to the public URL in an hour that raise an alarm. Each is billed.
  MonthlyBudget:
    Type: Number
    Default: 0
    MinValue: 0
    Description: >-
      US dollars a month for the whole account. AlarmEmail is told at 80% of it, and when the
      forecast passes it. 0 makes no budget.

Rules:
  BudgetNeedsAnAddress:
    RuleCondition: !Not [!Equals [!Ref MonthlyBudget, "0"]]
    Assertions:
      - Assert: !Not [!Equals [!Ref AlarmEmail, ""]]
        AssertDescription: MonthlyBudget needs AlarmEmail.

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasBudget: !Not [!Equals [!Ref MonthlyBudget, "0"]]
  IsIngressCapped: !Not [!Equals [!Ref IngressConcurrency, "0"]]
  IsSmokeScheduled: !Equals [!Ref SmokeState, ENABLED]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures:
      - !Ref Architecture
    MemorySize: 512
    Timeout: !Ref StageTimeoutSeconds
    Environment:
      Variables:
        TRIBUNAL_STACK: !Ref AWS::StackName
        TRIBUNAL_RUNS_TABLE: !Ref RunsTable
        TRIBUNAL_SEALING_SECRET: !Ref SealingSecret
        TRIBUNAL_MODEL: !Ref Model
        TRIBUNAL_MODEL_SEARCH: !Ref ModelSearch
        TRIBUNAL_MODEL_JUDGE: !Ref ModelJudge
        TRIBUNAL_MODEL_X: !Ref ModelX
        TRIBUNAL_MODEL_Z: !Ref ModelZ
        TRIBUNAL_MODEL_CS: !Ref ModelCs
        TRIBUNAL_SOURCES: !Ref Sources
        TRIBUNAL_MAX_COST: !Ref MaxCost
        TRIBUNAL_EXTRA_SETTINGS: !Ref ExtraSettings

Resources:
  # Tables

  # Sealed runs, counters, leases and paces. It has no backups, so what is erased stays erased.
  RunsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }

  # Owners' history and templates, and the digests of access keys.
  RecordsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }

  CoordinationTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: expires_at, Enabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }

  # Secrets

  # The two secrets for provider keys are given no value here, so no update can overwrite one.
  ModelKeysSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: 'Tribunal: model keys as one JSON object, such as {"OPENAI_API_KEY": "..."}'

  SearchKeysSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: 'Tribunal: search keys as one JSON object, such as {"TAVILY_API_KEY": "..."}'

  SealingSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: "Tribunal: seals runs. To rotate it, put a new random value of 64 characters."
      GenerateSecretString: { PasswordLength: 64, ExcludePunctuation: true }

  CallerKeysSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: "Tribunal: seals callers' own keys. It rotates as the sealing secret does."
      GenerateSecretString: { PasswordLength: 64, ExcludePunctuation: true }

  # Permissions that several roles share

  RunPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read and write sealed runs.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: Runs
            Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:Query
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:ConditionCheckItem
            Resource: !GetAtt RunsTable.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["run#*"]
          - Sid: Sealing
            Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref SealingSecret

  ModelPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Call models with the operator's keys, a caller's key, or Bedrock.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: ModelKeys
            Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource:
              - !Ref ModelKeysSecret
              - !Ref CallerKeysSecret
          - Sid: Pace
            Effect: Allow
            Action: ["dynamodb:GetItem", "dynamodb:UpdateItem"]
            Resource: !GetAtt RunsTable.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["pace#*"]
          # An inference profile sends a request to its model in any of several regions.
          - Sid: Bedrock
            Effect: Allow
            Action: bedrock:InvokeModel
            Resource:
              - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:*:${AWS::AccountId}:inference-profile/*
              - !Sub arn:${AWS::Partition}:bedrock:*:${AWS::AccountId}:application-inference-profile/*
          # An account's first call to a third-party model subscribes it to that model.
          - Sid: BedrockSubscription
            Effect: Allow
            Action:
              - aws-marketplace:Subscribe
              - aws-marketplace:Unsubscribe
              - aws-marketplace:ViewSubscriptions
            Resource: "*"
            Condition:
              StringEquals:
                aws:CalledViaLast: bedrock.amazonaws.com

  # A large file waits here from its upload until it has been read. Expiry takes one that never is.
  UploadsBucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - { Id: expire, Status: Enabled, ExpirationInDays: 1 }
      CorsConfiguration:
        CorsRules:
          # The page's own address would make a cycle here. Each request needs a signature anyway.
          - { AllowedOrigins: ["*"], AllowedMethods: [GET, PUT], AllowedHeaders: ["*"] }

  UploadsPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref UploadsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: OnlyOverTls
            Effect: Deny
            Principal: "*"
            Action: "s3:*"
            Resource: [!GetAtt UploadsBucket.Arn, !Sub "${UploadsBucket.Arn}/*"]
            Condition:
              Bool: { "aws:SecureTransport": "false" }

  # Functions. None reserves concurrency by default, since any reservation fails on a new account.

  IngressFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Serves MCP, starts runs and waits for them.
      CodeUri: functions/ingress
      Role: !GetAtt IngressRole.Arn
      LoggingConfig:
        LogGroup: !Ref IngressLogs
      # The whole result of a long draft is many megabytes, and a reply holds it twice.
      MemorySize: 1024
      Timeout: 300
      ReservedConcurrentExecutions: !If [IsIngressCapped, !Ref IngressConcurrency, !Ref "AWS::NoValue"]
      FunctionUrlConfig:
        # The server checks credentials itself. SAM adds the URL's permissions only for this literal.
        AuthType: NONE
        InvokeMode: !Ref InvokeMode
      Environment:
        Variables:
          TRIBUNAL_RECORDS_TABLE: !Ref RecordsTable
          TRIBUNAL_COORDINATION_TABLE: !Ref CoordinationTable
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_SMOKE_SECRET: !Ref SmokeSecret
          TRIBUNAL_WORKFLOW_ARN: !Ref Workflow
          TRIBUNAL_READ_FUNCTION: !Ref ReadFunction
          TRIBUNAL_UPLOADS_BUCKET: !Ref UploadsBucket
          TRIBUNAL_INVOKE_MODE: !Ref InvokeMode
          TRIBUNAL_ANONYMOUS: !Ref Anonymous
          TRIBUNAL_RATE_LIMIT: !Ref RateLimit
          TRIBUNAL_DAILY_RUNS: !Ref DailyRuns
          TRIBUNAL_DAILY_BYOK_RUNS: !Ref DailyByokRuns
          TRIBUNAL_MAX_WAITS: !Ref MaxWaits
          TRIBUNAL_COORDINATION: !Ref Coordination
          TRIBUNAL_DISABLED_TOOLS: !Ref DisabledTools
          TRIBUNAL_TOOLS: !Ref Tools
          TRIBUNAL_OAUTH_ISSUER: !Ref OAuthIssuer
          TRIBUNAL_OAUTH_AUDIENCE: !Ref OAuthAudience
          TRIBUNAL_OAUTH_SCOPE: !Ref OAuthScope
          TRIBUNAL_OAUTH_SUBJECTS: !Ref OAuthSubjects
          TRIBUNAL_PUBLIC_URL: !Ref PublicUrl
          TRIBUNAL_ALLOWED_HOSTS: !Ref AllowedHosts
          TRIBUNAL_ALLOWED_ORIGINS: !Ref AllowedOrigins

  IngressLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-ingress
      RetentionInDays: !Ref LogRetentionDays

  IngressRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt IngressLogs.Arn
              - Sid: EraseRuns
                Effect: Allow
                Action:
                  - dynamodb:DeleteItem
                  - dynamodb:BatchWriteItem
                Resource: !GetAtt RunsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["run#*"]
              - Sid: SealCallerKeys
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref CallerKeysSecret
              - Sid: Count
                Effect: Allow
                Action:
                  - dynamodb:UpdateItem
                Resource: !GetAtt RunsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["counter#*"]
              - Sid: Leases
                Effect: Allow
                Action:
                  - dynamodb:Query
                  - dynamodb:UpdateItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt RunsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["lease#*"]
              - Sid: OwnerRecords
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt RecordsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["history#*", "template#*"]
              - Sid: CheckAccessKeys
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                Resource: !GetAtt RecordsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["access-keys"]
              - Sid: CheckSmokeKey
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SmokeSecret
              - Sid: Coordination
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt CoordinationTable.Arn
              - Sid: ReadFiles
                Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt ReadFunction.Arn
              - Sid: SignUploads
                Effect: Allow
                Action: ["s3:PutObject", "s3:GetObject", "s3:DeleteObject"]
                Resource: !Sub ${UploadsBucket.Arn}/*
              - Sid: StartRuns
                Effect: Allow
                Action: states:StartExecution
                Resource: !Ref Workflow
              - Sid: FollowRuns
                Effect: Allow
                Action: ["states:DescribeExecution", "states:StopExecution"]
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Workflow.Name}:*

  # It parses strangers' files, so its role can write its log and do nothing else.
  ReadFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Reads PDF, Office and other files.
      CodeUri: functions/read
      Role: !GetAtt ReadRole.Arn
      LoggingConfig:
        LogGroup: !Ref ReadLogs
      # One whole processor, and room for the child that does the reading.
      MemorySize: 1769
      # Enough to fetch, read and put back the largest upload.
      Timeout: 90

  ReadLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-read
      RetentionInDays: !Ref LogRetentionDays

  ReadRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt ReadLogs.Arn

  ExtractFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Lists a draft's sentences, and shares them out among sittings.
      CodeUri: functions/extract
      Role: !GetAtt ExtractRole.Arn
      LoggingConfig:
        LogGroup: !Ref ExtractLogs
      Environment:
        Variables:
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret

  ExtractLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-extract
      RetentionInDays: !Ref LogRetentionDays

  ExtractRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt ExtractLogs.Arn
              - Sid: Count
                Effect: Allow
                Action:
                  - dynamodb:UpdateItem
                Resource: !GetAtt RunsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["counter#*"]

  SearchFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Plans searches and gathers evidence.
      CodeUri: functions/search
      Role: !GetAtt SearchRole.Arn
      LoggingConfig:
        LogGroup: !Ref SearchLogs
      # Lambda gives processor time in step with memory, and ranking evidence needs it.
      MemorySize: 1024
      Environment:
        Variables:
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret
          TRIBUNAL_SEARCH_KEYS_SECRET: !Ref SearchKeysSecret
          TRIBUNAL_READ_FUNCTION: !Ref ReadFunction

  SearchLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-search
      RetentionInDays: !Ref LogRetentionDays

  SearchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SearchLogs.Arn
              - Sid: ReadFiles
                Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt ReadFunction.Arn
              - Sid: SearchKeys
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SearchKeysSecret

  JudgeFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Rules on a sitting's claims from their evidence.
      CodeUri: functions/judge
      Role: !GetAtt JudgeRole.Arn
      LoggingConfig:
        LogGroup: !Ref JudgeLogs
      Environment:
        Variables:
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret

  JudgeLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-judge
      RetentionInDays: !Ref LogRetentionDays

  JudgeRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt JudgeLogs.Arn

  SeatXFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: A review's opportunity seat.
      CodeUri: functions/seat
      Role: !GetAtt SeatXRole.Arn
      LoggingConfig:
        LogGroup: !Ref SeatXLogs
      Environment:
        Variables:
          TRIBUNAL_SEAT: X
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret

  SeatXLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-seat-x
      RetentionInDays: !Ref LogRetentionDays

  SeatXRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SeatXLogs.Arn

  SeatZFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: A review's ethics seat.
      CodeUri: functions/seat
      Role: !GetAtt SeatZRole.Arn
      LoggingConfig:
        LogGroup: !Ref SeatZLogs
      Environment:
        Variables:
          TRIBUNAL_SEAT: Z
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret

  SeatZLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-seat-z
      RetentionInDays: !Ref LogRetentionDays

  SeatZRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SeatZLogs.Arn

  SeatCsFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: A review's security seat.
      CodeUri: functions/seat
      Role: !GetAtt SeatCsRole.Arn
      LoggingConfig:
        LogGroup: !Ref SeatCsLogs
      Environment:
        Variables:
          TRIBUNAL_SEAT: CS
          TRIBUNAL_CALLER_KEYS_SECRET: !Ref CallerKeysSecret
          TRIBUNAL_MODEL_KEYS_SECRET: !Ref ModelKeysSecret

  SeatCsLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-seat-cs
      RetentionInDays: !Ref LogRetentionDays

  SeatCsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SeatCsLogs.Arn

  SynthesisFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Builds a run's result, saves it when asked, and erases the rest.
      CodeUri: functions/synthesis
      Role: !GetAtt SynthesisRole.Arn
      LoggingConfig:
        LogGroup: !Ref SynthesisLogs
      MemorySize: 1024
      Timeout: 120
      Environment:
        Variables:
          TRIBUNAL_RECORDS_TABLE: !Ref RecordsTable
      Events:
        ExecutionEnded:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                status: [FAILED, TIMED_OUT, ABORTED]
                stateMachineArn: [!Ref Workflow]

  SynthesisLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-synthesis
      RetentionInDays: !Ref LogRetentionDays

  SynthesisRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      ManagedPolicyArns: [!Ref RunPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SynthesisLogs.Arn
              - Sid: EraseRuns
                Effect: Allow
                Action:
                  - dynamodb:DeleteItem
                  - dynamodb:BatchWriteItem
                Resource: !GetAtt RunsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["run#*"]
              - Sid: History
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
                  - dynamodb:PutItem
                  - dynamodb:UpdateItem
                  - dynamodb:DeleteItem
                Resource: !GetAtt RecordsTable.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["history#*"]

  # The workflow

  Workflow:
    Type: AWS::Serverless::StateMachine
    Properties:
      Type: STANDARD
      DefinitionUri: infra/workflow.asl.json
      DefinitionSubstitutions:
        ExtractArn: !GetAtt ExtractFunction.Arn
        SearchArn: !GetAtt SearchFunction.Arn
        JudgeArn: !GetAtt JudgeFunction.Arn
        SeatXArn: !GetAtt SeatXFunction.Arn
        SeatZArn: !GetAtt SeatZFunction.Arn
        SeatCsArn: !GetAtt SeatCsFunction.Arn
        SynthesisArn: !GetAtt SynthesisFunction.Arn
      Role: !GetAtt WorkflowRole.Arn

  WorkflowRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: states.amazonaws.com } }
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: InvokeStages
                Effect: Allow
                Action: lambda:InvokeFunction
                Resource:
                  - !GetAtt ExtractFunction.Arn
                  - !GetAtt SearchFunction.Arn
                  - !GetAtt JudgeFunction.Arn
                  - !GetAtt SeatXFunction.Arn
                  - !GetAtt SeatZFunction.Arn
                  - !GetAtt SeatCsFunction.Arn
                  - !GetAtt SynthesisFunction.Arn

  # The smoke check

  SmokeSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: "Tribunal: the smoke check's access key. It rotates as the sealing secret does."
      GenerateSecretString: { PasswordLength: 64, ExcludePunctuation: true }

  SmokeFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
    Properties:
      Description: Checks the stack through its public URL, as a client would.
      CodeUri: functions/smoke
      Role: !GetAtt SmokeRole.Arn
      LoggingConfig:
        LogGroup: !Ref SmokeLogs
      MemorySize: 128
      Timeout: 840
      Environment:
        Variables:
          TRIBUNAL_SMOKE_SECRET: !Ref SmokeSecret
          TRIBUNAL_SMOKE_INFERENCE: !Ref SmokeInference
          TRIBUNAL_SMOKE_URL: !Ref SmokeUrl
          TRIBUNAL_PUBLIC_URL: !Ref PublicUrl
          TRIBUNAL_FUNCTION_URL: !GetAtt IngressFunctionUrl.FunctionUrl
          TRIBUNAL_ANONYMOUS: !Ref Anonymous
          TRIBUNAL_COORDINATION: !Ref Coordination
          TRIBUNAL_DISABLED_TOOLS: !Ref DisabledTools
      Events:
        Schedule:
          Type: ScheduleV2
          Properties:
            # SAM's own name is the same in every stack, so a second stack could not deploy.
            Name: !Sub ${AWS::StackName}-smoke
            ScheduleExpression: !Ref SmokeSchedule
            State: !Ref SmokeState
            Input: '{"scheduled": true}'

  SmokeLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-smoke
      RetentionInDays: !Ref LogRetentionDays

  SmokeRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Logs
                Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt SmokeLogs.Arn
              - Sid: SmokeKey
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SmokeSecret

  # Alarms and the dashboard, on the metrics of shared/aws/src/metrics.rs

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  SmokeStopAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        The smoke check found the product wrong. The smoke function's log names the assertion.
        `infra/release rollback` restores the last good release.
      AlarmActions: [!Ref AlarmTopic]
      Namespace: Tribunal
      MetricName: SmokeStops
      Dimensions: [{ Name: Stack, Value: !Ref "AWS::StackName" }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: ignore

  SmokeSilenceAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsSmokeScheduled
    Properties:
      AlarmDescription: >-
        The smoke check has stopped running, or cannot finish, so nothing is known of the product.
        Look for INSTRUMENT in the smoke function's log.
      AlarmActions: [!Ref AlarmTopic]
      Namespace: Tribunal
      MetricName: SmokeCompleted
      Dimensions: [{ Name: Stack, Value: !Ref "AWS::StackName" }]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: !Ref SmokeSilenceHours
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching

  DailyCapAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        Runs are being refused because DailyRuns or DailyByokRuns is used up.
        Raise the cap, or revoke a key.
      AlarmActions: [!Ref AlarmTopic]
      Namespace: Tribunal
      MetricName: DailyCapReached
      Dimensions: [{ Name: Stack, Value: !Ref "AWS::StackName" }]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching

  IncompleteRateAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        Too many runs on your models are incomplete. The dashboard shows the failures by code.
        Change a key, or add a fallback.
      AlarmActions: [!Ref AlarmTopic]
      Namespace: Tribunal
      MetricName: HostedIncompletePercent
      Dimensions: [{ Name: Stack, Value: !Ref "AWS::StackName" }]
      Statistic: Average
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: !Ref IncompleteAlarmPercent
      TreatMissingData: notBreaching

  RequestsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        The public URL is getting more requests than expected. IngressConcurrency caps their cost.
      AlarmActions: [!Ref AlarmTopic]
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{ Name: FunctionName, Value: !Ref IngressFunction }]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: !Ref RequestsAlarmPerHour
      TreatMissingData: notBreaching

  Budget:
    Type: AWS::Budgets::Budget
    Condition: HasBudget
    Properties:
      Budget:
        BudgetType: COST
        TimeUnit: MONTHLY
        BudgetLimit: { Amount: !Ref MonthlyBudget, Unit: USD }
      NotificationsWithSubscribers:
        - Notification: { NotificationType: ACTUAL, ComparisonOperator: GREATER_THAN, Threshold: 80 }
          Subscribers: [{ SubscriptionType: EMAIL, Address: !Ref AlarmEmail }]
        - Notification:
            { NotificationType: FORECASTED, ComparisonOperator: GREATER_THAN, Threshold: 100 }
          Subscribers: [{ SubscriptionType: EMAIL, Address: !Ref AlarmEmail }]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"start": "-P1D", "widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Runs", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tribunal", "Runs", "Stack", "${AWS::StackName}"],
              ["Tribunal", "IncompleteRuns", "Stack", "${AWS::StackName}"],
              ["Tribunal", "DailyCapReached", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Stage latency, 95th percentile", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              [{"expression": "SEARCH('{Tribunal,Stack,Stage} MetricName=\"StageLatency\" Stack=\"${AWS::StackName}\"', 'p95', 300)", "id": "each"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Failures by code", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              [{"expression": "SEARCH('{Tribunal,Stack,Code} MetricName=\"Failures\" Stack=\"${AWS::StackName}\"', 'Sum', 300)", "id": "each"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Tokens", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tribunal", "Tokens", "Stack", "${AWS::StackName}"],
              ["Tribunal", "ByokTokens", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Smoke checks", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["Tribunal", "SmokeCompleted", "Stack", "${AWS::StackName}"],
              ["Tribunal", "SmokeStops", "Stack", "${AWS::StackName}"],
              ["Tribunal", "SmokeInstruments", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Lambda throttles in the region", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Throttles"]]}}]}

Outputs:
  McpUrl:
    Description: The address for MCP clients. Replace /mcp with /setup for ready configuration.
    Value: !Sub ${IngressFunctionUrl.FunctionUrl}mcp
  ModelKeysSecret:
    Description: Put model keys here, as one JSON object of variable names and keys.
    Value: !Ref ModelKeysSecret
  SearchKeysSecret:
    Description: Put search keys here, in the same form.
    Value: !Ref SearchKeysSecret
  RecordsTableName:
    Description: Give this to `tribunal keys --table`. The table outlives the stack.
    Value: !Ref RecordsTable
  RunsTableName:
    Description: Sealed runs, counters, leases and paces.
    Value: !Ref RunsTable
  CoordinationTableName:
    Description: Handoffs. The table outlives the stack.
    Value: !Ref CoordinationTable
  SmokeFunctionName:
    Description: Invoke it to check the stack now.
    Value: !Ref SmokeFunction
  AlarmTopicArn:
    Description: Subscribe to this for alarms.
    Value: !Ref AlarmTopic
  WorkflowArn:
    Description: The state machine. Each execution is named after the `run` field in the logs.
    Value: !Ref Workflow
